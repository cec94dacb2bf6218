#include <cooperative_groups.h>

#include <cudalab/check.hpp>

constexpr int THREADS = 256;

__device__ float next_temperature(const float* now, int i, int n) {
    float left = now[i == 0 ? n - 1 : i - 1];
    float right = now[i == n - 1 ? 0 : i + 1];
    return 0.25f * left + 0.5f * now[i] + 0.25f * right;
}

__global__ void all_steps(float* even, float* odd, int n, int steps) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    for (int step = 0; step < steps; ++step) {
        const float* now = step % 2 == 0 ? even : odd;
        float* next = step % 2 == 0 ? odd : even;
        // The card decides the size of the grid, so a thread may have many cells, or none.
        for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
            next[i] = next_temperature(now, i, n);
        }
        // One barrier is enough: after it, all of `next` is written, and nobody still reads `now`.
        grid.sync();
    }
}

// How many blocks of all_steps the card can hold at once.
int resident_blocks() {
    int device = 0;
    int multiprocessors = 0;
    int blocks_on_each = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    CUDA_CHECK(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_on_each, all_steps, THREADS, 0));
    return multiprocessors * blocks_on_each;
}

void diffuse(float* even, float* odd, int n, int steps) {
    // A block with no cells would only make each barrier slower.
    int blocks = min((n + THREADS - 1) / THREADS, resident_blocks());
    void* arguments[] = {&even, &odd, &n, &steps};
    CUDA_CHECK(cudaLaunchCooperativeKernel(all_steps, blocks, THREADS, arguments));
}
