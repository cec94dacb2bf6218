// Rabbits and foxes live on n islands. A day is three kernels. count_births and count_deaths only
// read the populations, so they are independent of each other. `update` needs the results of both.
//
// This code is right, but it makes three launches a day, one after another. Build a graph of ONE
// day, once, and launch it in `stream` once for each day. In the graph, the two counting kernels
// must be free to run at the same time. Leave the kernels as they are.
//
// The arrays are in device memory, and births and deaths start unset. n and days are at least 1.
// You need not wait for the work. Destroy every graph, stream and event that you create.

#include <cudalab/check.hpp>

constexpr int THREADS = 256;

__global__ void count_births(const float* rabbits, const float* foxes, float* births, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) births[i] = rabbits[i] * (0.1f - 0.02f * foxes[i]);
}

__global__ void count_deaths(const float* rabbits, const float* foxes, float* deaths, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) deaths[i] = foxes[i] * (0.1f - 0.01f * rabbits[i]);
}

__global__ void update(float* rabbits, float* foxes, const float* births, const float* deaths,
                       int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= n) return;
    rabbits[i] += births[i];
    foxes[i] -= deaths[i];
}

void simulate(float* rabbits, float* foxes, float* births, float* deaths, int n, int days,
              cudaStream_t stream) {
    int blocks = (n + THREADS - 1) / THREADS;
    // TODO: capture one day as a graph with two branches, and replay it.
    for (int day = 0; day < days; ++day) {
        CUDA_CHECK_LAUNCH(count_births<<<blocks, THREADS, 0, stream>>>(rabbits, foxes, births, n));
        CUDA_CHECK_LAUNCH(count_deaths<<<blocks, THREADS, 0, stream>>>(rabbits, foxes, deaths, n));
        CUDA_CHECK_LAUNCH(
            update<<<blocks, THREADS, 0, stream>>>(rabbits, foxes, births, deaths, n));
    }
}
