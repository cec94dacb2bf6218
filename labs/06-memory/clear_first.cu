// Is this die fair? Count how often each face came up, and how many runs the rolls make.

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

// rolls is on the GPU, and holds n numbers from 1 to 6. n is at least 1.
// The results go to the host: FACES numbers into counts, and one into runs.
void survey_rolls(const int* rolls, int n, int* counts, int* runs) {
    int* device_counts = nullptr;
    int* device_runs = nullptr;
    CUDA_CHECK(cudaMalloc(&device_counts, FACES * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&device_runs, sizeof(int)));

    // TODO: make every count start at 0, and the number of runs at 1.

    CUDA_CHECK_LAUNCH(tally<<<(n + 255) / 256, 256>>>(rolls, n, device_counts, device_runs));
    CUDA_CHECK(cudaMemcpy(counts, device_counts, FACES * sizeof(int), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaMemcpy(runs, device_runs, sizeof(int), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(device_counts));
    CUDA_CHECK(cudaFree(device_runs));
}
