// Given: reads a scene, calls your render, and writes the picture as a BMP file.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "scene.h"

namespace {

[[noreturn]] void stop(const char* subject, const char* problem) {
    std::fprintf(stderr, "%s: %s\n", subject, problem);
    std::exit(EXIT_FAILURE);
}

bool read_number(std::FILE* file, float& number) {
    char word[64];
    if (std::fscanf(file, "%63s", word) != 1) return false;
    char* end = nullptr;
    number = std::strtof(word, &end);
    return *end == '\0';
}

bool read_vector(std::FILE* file, Vec3& v) {
    return read_number(file, v.x) && read_number(file, v.y) && read_number(file, v.z);
}

int side_in(const char* word) {
    char* end = nullptr;
    const long side = std::strtol(word, &end, 10);
    if (*end != '\0' || side < 1 || side > 4096) stop(word, "a side must be from 1 to 4096");
    return static_cast<int>(side);
}

// A line is "light X Y Z", or "sphere X Y Z RADIUS RED GREEN BLUE".
Scene read_scene(const char* path, Sphere* spheres) {
    std::FILE* file = std::fopen(path, "r");
    if (file == nullptr) stop(path, "it cannot be read");
    Scene scene{{0, 10, 0}, spheres, 0};
    for (char word[16]; std::fscanf(file, "%15s", word) == 1;) {
        if (std::strcmp(word, "light") == 0 && read_vector(file, scene.light)) continue;
        if (scene.sphere_count == most_spheres) stop(path, "it has too many spheres");
        Sphere& sphere = spheres[scene.sphere_count++];
        if (std::strcmp(word, "sphere") != 0 || !read_vector(file, sphere.centre) ||
            !read_number(file, sphere.radius) || !read_vector(file, sphere.colour))
            stop(path, "a line must be light X Y Z, or sphere X Y Z RADIUS RED GREEN BLUE");
    }
    std::fclose(file);
    return scene;
}

void write_bmp(const char* path, const Pixel* image, int width, int height) {
    constexpr int header_bytes = 54;
    constexpr int one_plane_of_32_bits = 32 << 16 | 1;
    const int image_bytes = width * height * 4;
    // A negative height puts row 0 at the top.
    const int header[13] = {header_bytes + image_bytes, 0, header_bytes, 40, width, -height,
                            one_plane_of_32_bits,       0, image_bytes};
    std::FILE* file = std::fopen(path, "wb");
    if (file == nullptr || std::fputs("BM", file) < 0 ||
        std::fwrite(header, sizeof header, 1, file) != 1 ||
        std::fwrite(image, image_bytes, 1, file) != 1 || std::fclose(file) != 0)
        stop(path, "it cannot be written");
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 5) stop("usage", "ray_tracer SCENE WIDTH HEIGHT PICTURE.bmp");
    const int width = side_in(argv[2]);
    const int height = side_in(argv[3]);

    Sphere spheres[most_spheres];
    const Scene scene = read_scene(argv[1], spheres);
    Pixel* image = new Pixel[static_cast<std::size_t>(width) * height]();
    render(scene, width, height, image);
    write_bmp(argv[4], image, width, height);
    delete[] image;
}
