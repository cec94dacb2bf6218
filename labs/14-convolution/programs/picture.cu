// Draws a test picture, runs three filters over it with your convolve, and saves all four as one
// BMP file. Its argument names the file, which is picture.bmp by default.
//
//     ./cudalab run labs/14-convolution/programs/picture.cu my-labs/14-convolution/convolve_2d.cu

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cudalab/check.hpp>

void convolve(const float* in, float* out, int width, int height, const float* filter, int radius);

constexpr int width = 250;
constexpr int height = 170;
constexpr int pixels = width * height;

struct Filter {
    const char* name;
    int radius;
    float grey;  // Is added to each result, so that negative ones can be seen.
    float weights[49];
};

// Try filters of your own.
Filter box_blur() {
    Filter blur{"blur", 3, 0, {}};
    for (float& weight : blur.weights) weight = 1.0f / 49;
    return blur;
}

const Filter filters[3] = {
    box_blur(),
    {"sharpen", 1, 0, {0, -1, 0, -1, 5, -1, 0, -1, 0}},
    {"Sobel", 1, 128, {-1, 0, 1, -2, 0, 2, -1, 0, 1}},
};

// A house with a fence, under the moon and stars. 0 is black and 255 is white.
int scene(int x, int y) {
    bool is_wall = x >= 40 && x < 130 && y >= 80 && y < 145;
    bool is_door = x >= 52 && x < 72 && y >= 105;
    bool is_window = x >= 88 && x < 117 && y >= 96 && y < 121 && x != 102 && y != 108;
    bool is_mortar = y % 8 == 0 || (x + y / 8 * 8) % 16 == 0;
    if (is_wall) return is_door ? 45 : is_window ? 235 : is_mortar ? 165 : 185;
    if (y < 80 && std::abs(x - 85) < (y - 35) * 5 / 4) return 25;
    if (x >= 140 && y >= 118 && y < 145 && (x % 10 < 3 || y / 2 == 63)) return 215;
    if (y >= 145) return 60 + (x / 3 + y) % 4 * 6;
    if (std::hypot(x - 198, y - 45) < 24) return 245;
    if (y < 70 && (x * x * x + 31 * x * y * y + 7 * y) % 499 == 1) return 255;
    return 70 + y / 2;
}

// The four pictures, two by two, with a white gap between them.
constexpr int gap = 4;
constexpr int sheet_width = 2 * width + gap;
constexpr int sheet_height = 2 * height + gap;
static_assert(sheet_width % 4 == 0, "a BMP file's rows must fill whole words");
unsigned char sheet[sheet_height][sheet_width];

void paste(const float* image, float grey, int place) {
    int left = place % 2 * (width + gap);
    int top = place / 2 * (height + gap);
    for (int i = 0; i < pixels; ++i) {
        sheet[top + i / width][left + i % width] = fminf(fmaxf(grey + image[i], 0), 255) + 0.5f;
    }
}

// "BM", a header of 13 words, a palette of 256 greys, and then the rows from the bottom up.
bool save_sheet(const char* path) {
    constexpr uint32_t start = 2 + 4 * (13 + 256);
    constexpr uint32_t one_plane_of_8_bits = 1 | 8 << 16;
    uint32_t words[13 + 256] = {start + sizeof sheet, 0, start, 40, sheet_width, sheet_height,
                                one_plane_of_8_bits};
    for (uint32_t grey = 0; grey < 256; ++grey) words[13 + grey] = grey * 0x010101;

    FILE* file = fopen(path, "wb");
    if (file == nullptr) return false;
    fputs("BM", file);
    fwrite(words, sizeof words, 1, file);
    for (int y = sheet_height - 1; y >= 0; --y) fwrite(sheet[y], sheet_width, 1, file);
    bool is_written = ferror(file) == 0;
    return fclose(file) == 0 && is_written;
}

int main(int argc, char** argv) {
    const char* path = argc > 1 ? argv[1] : "picture.bmp";
    for (auto& row : sheet) {
        for (unsigned char& pixel : row) pixel = 255;
    }
    static float image[pixels];
    for (int i = 0; i < pixels; ++i) image[i] = scene(i % width, i / width);
    paste(image, 0, 0);

    float* in = nullptr;
    float* out = nullptr;
    CUDA_CHECK(cudaMalloc(&in, sizeof image));
    CUDA_CHECK(cudaMalloc(&out, sizeof image));
    CUDA_CHECK(cudaMemcpy(in, image, sizeof image, cudaMemcpyHostToDevice));
    for (int k = 0; k < 3; ++k) {
        const Filter& filter = filters[k];
        int side = 2 * filter.radius + 1;
        size_t bytes = side * side * sizeof(float);
        float* weights = nullptr;
        CUDA_CHECK(cudaMalloc(&weights, bytes));
        CUDA_CHECK(cudaMemcpy(weights, filter.weights, bytes, cudaMemcpyHostToDevice));
        CUDA_CHECK(cudaMemset(out, 0, sizeof image));
        convolve(in, out, width, height, weights, filter.radius);
        CUDA_CHECK(cudaMemcpy(image, out, sizeof image, cudaMemcpyDeviceToHost));
        CUDA_CHECK(cudaFree(weights));
        paste(image, filter.grey, k + 1);
    }
    CUDA_CHECK(cudaFree(in));
    CUDA_CHECK(cudaFree(out));

    if (!save_sheet(path)) {
        perror(path);
        return 1;
    }
    printf("Open %s. It shows the original and %s, and below them %s and %s.\n", path,
           filters[0].name, filters[1].name, filters[2].name);
}
