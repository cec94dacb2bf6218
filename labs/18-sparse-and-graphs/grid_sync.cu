// Heat spreads round a ring of n cells. In each step, every cell mixes with its two neighbours.
// `even` holds the temperatures at the start, and after an even number of steps. `odd` may start
// with anything, and holds them after an odd number.
//
// This code is right, but it makes a launch for each step. Do all the steps in ONE launch.
//
// Both arrays are in device memory. n is from 1 to 100 million, and steps is at least 1. The grid
// must fit on whichever card runs it. When there are cells enough, it must have at least one block
// for each multiprocessor.

#include <cooperative_groups.h>

#include <cudalab/check.hpp>

constexpr int THREADS = 256;

__device__ float next_temperature(const float* now, int i, int n) {
    float left = now[i == 0 ? n - 1 : i - 1];
    float right = now[i == n - 1 ? 0 : i + 1];
    return 0.25f * left + 0.5f * now[i] + 0.25f * right;
}

__global__ void one_step(const float* now, float* next, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) next[i] = next_temperature(now, i, n);
}

void diffuse(float* even, float* odd, int n, int steps) {
    // TODO: move this loop into a kernel, and launch that cooperatively.
    for (int step = 0; step < steps; ++step) {
        const float* now = step % 2 == 0 ? even : odd;
        float* next = step % 2 == 0 ? odd : even;
        CUDA_CHECK_LAUNCH(one_step<<<(n + THREADS - 1) / THREADS, THREADS>>>(now, next, n));
    }
}
