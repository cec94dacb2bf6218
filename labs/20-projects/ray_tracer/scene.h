// Given: what main.cpp and your files share. Both g++ and nvcc read it.
#pragma once

#include <math.h>

// g++ does not know CUDA's words.
#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

// A point, a direction, or a colour as red, green and blue from 0 to 1. The y axis points up.
struct Vec3 {
    float x, y, z;
};

HOST_DEVICE inline Vec3 operator+(Vec3 a, Vec3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HOST_DEVICE inline Vec3 operator-(Vec3 a, Vec3 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HOST_DEVICE inline Vec3 operator*(float s, Vec3 v) {
    return {s * v.x, s * v.y, s * v.z};
}
HOST_DEVICE inline float dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
HOST_DEVICE inline float length(Vec3 v) {
    return sqrtf(dot(v, v));
}
HOST_DEVICE inline Vec3 normalised(Vec3 v) {
    return (1 / length(v)) * v;
}

// Its point at distance t is origin + t * direction.
struct Ray {
    Vec3 origin;
    Vec3 direction;  // Its length is 1.
};

struct Sphere {
    Vec3 centre;
    float radius;
    Vec3 colour;
};

constexpr int most_spheres = 64;

struct Scene {
    Vec3 light;             // A point above the floor.
    const Sphere* spheres;  // In host memory. Neither the camera nor the light is inside one.
    int sphere_count;       // From 0 to most_spheres.
};

// In the order of a BMP file.
struct alignas(4) Pixel {
    unsigned char blue, green, red, unused;
};

// The ray from the camera through the middle of pixel (x, y). Row 0 is the top one.
HOST_DEVICE inline Ray camera_ray(int x, int y, int width, int height) {
    // From the middle of the picture, in half pixels.
    const auto right = static_cast<float>(2 * x + 1 - width);
    const auto up = static_cast<float>(height - 2 * y - 1);
    const auto size = static_cast<float>(2 * (width > height ? width : height));
    const Vec3 towards{right / size, up / size - 0.2f, 1};
    return {{0, 3, -9}, normalised(towards)};
}

HOST_DEVICE inline Vec3 sky_colour(Vec3 direction) {
    return Vec3{0.75f, 0.85f, 1} - direction.y * Vec3{0.7f, 0.5f, 0};
}

// The floor is the plane y = 0. Its squares fade with distance.
HOST_DEVICE inline Vec3 floor_colour(Vec3 point) {
    const bool is_dark = fmodf(floorf(point.x) + floorf(point.z), 2) != 0;
    const float contrast = 20 / (100 + dot(point, point));
    return (is_dark ? 0.8f - contrast : 0.8f + contrast) * Vec3{1, 0.97f, 0.9f};
}

HOST_DEVICE inline unsigned char to_level(float value) {
    return static_cast<unsigned char>(rintf(255 * fminf(fmaxf(value, 0), 1)));
}

HOST_DEVICE inline Pixel to_pixel(Vec3 colour) {
    return {to_level(colour.z), to_level(colour.y), to_level(colour.x), 255};
}

// Yours to write, in render.cu.
void render(const Scene& scene, int width, int height, Pixel* image);
