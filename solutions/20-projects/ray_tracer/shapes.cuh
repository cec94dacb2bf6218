#pragma once

#include "scene.h"

// A miss is infinitely far away, so "the nearest" needs no special case.
constexpr float no_hit = INFINITY;

// The ray's point at t is on the sphere if t * t - 2 * along * t + gap = 0.
__device__ inline float distance_to(const Sphere& sphere, const Ray& ray) {
    const Vec3 to_centre = sphere.centre - ray.origin;
    const float along = dot(to_centre, ray.direction);
    const float gap = dot(to_centre, to_centre) - sphere.radius * sphere.radius;
    const float discriminant = along * along - gap;
    // Most rays miss most spheres, and skip the square root.
    if (discriminant < 0) return no_hit;
    const float distance = along - sqrtf(discriminant);
    return distance > 0 ? distance : no_hit;
}

__device__ inline float distance_to_floor(const Ray& ray) {
    return ray.direction.y < 0 ? -ray.origin.y / ray.direction.y : no_hit;
}
