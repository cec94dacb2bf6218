#include <cudalab/check.hpp>

// The index from 0 to size - 1 that is nearest to i.
__device__ int clamp_to(int i, int size) {
    return min(max(i, 0), size - 1);
}

// A thread gathers one pixel of out. No two threads write the same place, so nothing can race.
__global__ void apply_filter(const float* in, float* out, int width, int height,
                             const float* filter, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    int side = 2 * radius + 1;
    float sum = 0.0f;
    for (int dy = -radius; dy <= radius; ++dy) {
        // The row and the column are clamped apart. A check of the flat index would let a pixel at
        // the left edge see the end of the row above.
        int row = clamp_to(y + dy, height);
        for (int dx = -radius; dx <= radius; ++dx) {
            int column = clamp_to(x + dx, width);
            sum += filter[(radius + dy) * side + radius + dx] * in[row * width + column];
        }
    }
    out[y * width + x] = sum;
}

void convolve(const float* in, float* out, int width, int height, const float* filter, int radius) {
    // A warp is 32 neighbours in a row, so its loads and stores are coalesced.
    dim3 block(32, 8);
    dim3 grid((width + 31) / 32, (height + 7) / 8);
    CUDA_CHECK_LAUNCH(apply_filter<<<grid, block>>>(in, out, width, height, filter, radius));
}
