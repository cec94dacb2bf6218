#include <cudalab/check.hpp>

constexpr int FACES = 6;

// A run is a stretch of equal rolls: 3 3 5 1 1 1 has three. The kernel counts the places where one
// run ends and the next begins, which leaves out the first run.
__global__ void tally(const int* rolls, int n, int* counts, int* runs) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(&counts[rolls[i] - 1], 1);
        if (i > 0 && rolls[i] != rolls[i - 1]) {
            atomicAdd(runs, 1);
        }
    }
}

void survey_rolls(const int* rolls, int n, int* counts, int* runs) {
    int* device_counts = nullptr;
    int* device_runs = nullptr;
    CUDA_CHECK(cudaMalloc(&device_counts, FACES * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&device_runs, sizeof(int)));

    // An int whose bytes are all 0 is 0, so a fill will do for the counts.
    CUDA_CHECK(cudaMemset(device_counts, 0, FACES * sizeof(int)));
    // An int whose bytes are all 1 is 16843009, so this value has to be copied.
    int first_run = 1;
    CUDA_CHECK(cudaMemcpy(device_runs, &first_run, sizeof(int), cudaMemcpyHostToDevice));

    // The device does its work in the order queued, so both values are there before any thread is.
    CUDA_CHECK_LAUNCH(tally<<<(n + 255) / 256, 256>>>(rolls, n, device_counts, device_runs));
    CUDA_CHECK(cudaMemcpy(counts, device_counts, FACES * sizeof(int), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaMemcpy(runs, device_runs, sizeof(int), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(device_counts));
    CUDA_CHECK(cudaFree(device_runs));
}
