#include <cudalab/check.hpp>

struct Race {
    int runners;
    int* positions;
    int* speeds;
};

__global__ void advance(Race* race, int seconds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < race->runners) {
        race->positions[i] += seconds * race->speeds[i];
    }
}

int last_position(const int* positions, const int* speeds, int n, int seconds) {
    Race* race = nullptr;
    CUDA_CHECK(cudaMallocManaged(&race, sizeof(Race)));
    // The host may write straight into this struct. But being inside it does not make a pointer
    // managed: each array needs its own allocation.
    race->runners = n;
    CUDA_CHECK(cudaMallocManaged(&race->positions, n * sizeof(int)));
    CUDA_CHECK(cudaMallocManaged(&race->speeds, n * sizeof(int)));
    for (int i = 0; i < n; ++i) {
        race->positions[i] = positions[i];
        race->speeds[i] = speeds[i];
    }

    CUDA_CHECK_LAUNCH(advance<<<(n + 255) / 256, 256>>>(race, seconds));
    // A copy back would have waited for the kernel. With no copy, we must do so ourselves.
    CUDA_CHECK(cudaDeviceSynchronize());

    int last = race->positions[0];
    for (int i = 1; i < n; ++i) {
        last = min(last, race->positions[i]);
    }
    // The struct goes last, since it holds the other two addresses.
    CUDA_CHECK(cudaFree(race->positions));
    CUDA_CHECK(cudaFree(race->speeds));
    CUDA_CHECK(cudaFree(race));
    return last;
}
