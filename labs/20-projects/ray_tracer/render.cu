// Draw a scene of spheres above a floor. scene.h has the types, and main.cpp calls render.
//
// Pixel (x, y) is image[y * width + x], in host memory. Both sizes are from 1 to 4096. It shows the
// nearest thing in front of camera_ray(x, y, width, height), as to_pixel(colour):
//   - If the ray hits nothing, the colour is sky_colour(ray.direction).
//   - If it hits a sphere or the floor, the colour is brightness times that sphere's colour, or
//     times floor_colour(point).
//
// With n the surface's normal and l the direction from the point to the light, both of length 1:
//
//   brightness = 0.25 + 0.75 * max(0, dot(n, l))      or 0.25 if the point is in shadow
//
// A point is in shadow if a sphere is between it and the light. Start the ray that finds this out
// at point + 0.001 * n.
//
// Kernels must do the work, and no thread may colour more than 16 pixels. Free what you allocate.
// The budget, with 64 spheres, is one request to read global memory for each pixel.
#include <cudalab/check.hpp>

#include "scene.h"
#include "shapes.cuh"

void render(const Scene& scene, int width, int height, Pixel* image) {
    // TODO: write this, and the kernel that it launches.
}
