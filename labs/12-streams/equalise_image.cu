// The capstone. A pixel is a level of grey, from 0 (black) to 255 (white). A foggy picture uses
// only a few levels. Equalising spreads them over the whole range.
//
// This file is a whole program. To get before.bmp and after.bmp in the current folder:
//
//     ./cudalab run my-labs/12-streams/equalise_image.cu

#include <cstdio>
#include <cudalab/check.hpp>

constexpr int LEVELS = 256;

// TODO: write the three kernels, and the function that runs them. Each has a test of its own.

// Adds to bins[v] the number of pixels whose level is v. It works with any grid of any blocks.
__global__ void count_levels(const unsigned char* pixels, int n, int* bins) {}

// Sets table[v] to the new level for v. It is launched as one block of LEVELS threads.
//
//     table[v] = 255 * (up_to - darkest) / (total - darkest), rounded down
//
// up_to is the number of pixels at level v or below, darkest is the number at the lowest level that
// has any, and total is the number of all, from 1 to two billion. Levels below the darkest get 0.
// If the picture has only one level, there is nothing to spread, and table[v] is v for every v.
__global__ void make_table(const int* bins, unsigned char* table) {}

// Replaces each pixel by its entry in the table. It works with any grid of any blocks.
__global__ void apply_table(unsigned char* pixels, int n, const unsigned char* table) {}

// input and output are pinned host arrays of n pixels, and n is at least 1. This queues all of its
// copies, fills and three kernels in `stream`, and returns when output is complete.
// If a call or a kernel fails, it throws cudalab::CudaError. It never leaks, even then.
void equalise_image(const unsigned char* input, unsigned char* output, int n, cudaStream_t stream) {
}

// ---- The rest is finished. It draws a foggy landscape, and saves it before and after. ----

constexpr int WIDTH = 400;
constexpr int HEIGHT = 240;

// Everything in the scene lies between levels 108 and 136.
unsigned char scene_at(int x, int y) {
    float level = hypotf(x - 300, y - 55) < 24 ? 135 : 127 + y / 30.0f;
    for (int hill : {1, 2, 3, 4}) {
        float ridge = 60 + 32 * hill + 20 * sinf(x * hill / 70.0f + 2 * hill) + 3 * sinf(x / 6.0f);
        if (y > ridge) level = 127 - 4.5f * hill + (y - ridge) / 14;
    }
    return level + (x * 7 + y * 13) % 5 / 5.0f;
}

// A BMP file is a header, and then three bytes of colour for each pixel. WIDTH must be a multiple
// of 4, and a negative height means that the top row comes first.
bool save_picture(const char* name, const unsigned char* pixels) {
    int header[13] = {54 + 3 * WIDTH * HEIGHT, 0, 54, 40, WIDTH, -HEIGHT, 24 << 16 | 1};
    FILE* file = fopen(name, "wb");
    if (file == nullptr) return false;
    fputs("BM", file);
    fwrite(header, sizeof(header), 1, file);
    for (const unsigned char* pixel = pixels; pixel != pixels + WIDTH * HEIGHT; ++pixel) {
        fprintf(file, "%c%c%c", *pixel, *pixel, *pixel);
    }
    return (ferror(file) | fclose(file)) == 0;
}

int main() {
    int n = WIDTH * HEIGHT;
    unsigned char* before = nullptr;
    CUDA_CHECK(cudaMallocHost(&before, 2 * n));
    unsigned char* after = before + n;
    for (unsigned char* pixel = before; pixel != after; ++pixel) {
        *pixel = scene_at((pixel - before) % WIDTH, (pixel - before) / WIDTH);
    }
    memcpy(after, before, n);

    cudaStream_t stream;
    CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    equalise_image(before, after, n, stream);
    CUDA_CHECK(cudaStreamDestroy(stream));

    bool saved = save_picture("before.bmp", before) && save_picture("after.bmp", after);
    if (saved) puts("Saved before.bmp and after.bmp.");
    if (!saved) perror("Could not save before.bmp and after.bmp");
    CUDA_CHECK(cudaFreeHost(before));
    return saved ? 0 : 1;
}
