#include <cudalab/check.hpp>

#include "scene.h"
#include "shapes.cuh"

// All lanes of a warp read the same sphere at the same time, which is what constant memory is for.
__constant__ Sphere spheres[most_spheres];

struct Hit {
    float distance;
    int sphere;  // -1 if no sphere is nearer than the limit.
};

__device__ Hit nearest_sphere(const Ray& ray, int sphere_count, float limit) {
    Hit hit{limit, -1};
    for (int i = 0; i < sphere_count; ++i) {
        const float distance = distance_to(spheres[i], ray);
        if (distance < hit.distance) hit = {distance, i};
    }
    return hit;
}

__device__ Vec3 colour_along(const Ray& ray, Vec3 light, int sphere_count) {
    const Hit hit = nearest_sphere(ray, sphere_count, distance_to_floor(ray));
    if (hit.distance == no_hit) return sky_colour(ray.direction);

    const Vec3 point = ray.origin + hit.distance * ray.direction;
    const bool is_floor = hit.sphere == -1;
    const Vec3 normal = is_floor ? Vec3{0, 1, 0} : normalised(point - spheres[hit.sphere].centre);
    const Vec3 colour = is_floor ? floor_colour(point) : spheres[hit.sphere].colour;

    // Rounding can leave the point just inside its sphere, so the second ray starts a little above.
    const Ray to_light{point + 0.001f * normal, normalised(light - point)};
    const float facing = dot(normal, to_light.direction);
    // A sphere that is farther than the light casts no shadow here.
    const float reach = length(light - point);
    const bool is_lit = facing > 0 && nearest_sphere(to_light, sphere_count, reach).sphere == -1;
    return (is_lit ? 0.25f + 0.75f * facing : 0.25f) * colour;
}

__global__ void trace(Pixel* pixels, int width, int height, Vec3 light, int sphere_count) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    const Ray ray = camera_ray(x, y, width, height);
    pixels[y * width + x] = to_pixel(colour_along(ray, light, sphere_count));
}

void render(const Scene& scene, int width, int height, Pixel* image) {
    // Scene holds a host pointer, so the kernel gets its parts and not the struct.
    CUDA_CHECK(cudaMemcpyToSymbol(spheres, scene.spheres, scene.sphere_count * sizeof(Sphere)));
    const size_t bytes = sizeof(Pixel) * width * height;
    Pixel* pixels = nullptr;
    CUDA_CHECK(cudaMalloc(&pixels, bytes));

    // A warp covers 8 by 4 pixels. Rays that are close mostly hit the same thing, and branch alike.
    const dim3 block(8, 16);
    const dim3 grid((width + 7) / 8, (height + 15) / 16);
    trace<<<grid, block>>>(pixels, width, height, scene.light, scene.sphere_count);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy(image, pixels, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(pixels));
}
