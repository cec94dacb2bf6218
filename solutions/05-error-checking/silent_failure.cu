#include <cstdio>
#include <cudalab/check.hpp>

__global__ void square(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] = data[i] * data[i];
    }
}

bool square_all(int* values, int n) {
    size_t bytes = n * sizeof(int);
    int* device_values = nullptr;
    bool worked = true;
    try {
        // With no GPU or no driver, the very first call fails.
        CUDA_CHECK(cudaMalloc(&device_values, bytes));
        CUDA_CHECK(cudaMemcpy(device_values, values, bytes, cudaMemcpyHostToDevice));
        // With code built for another GPU, every call succeeds and only the launch fails.
        CUDA_CHECK_LAUNCH(square<<<(n + 255) / 256, 256>>>(device_values, n));
        CUDA_CHECK(cudaMemcpy(values, device_values, bytes, cudaMemcpyDeviceToHost));
    } catch (const cudalab::CudaError& error) {
        fprintf(stderr, "%s\n", error.what());
        worked = false;
    }
    // Both paths come through here. Clean-up uses the form that reports but never throws.
    if (device_values != nullptr) CUDA_CHECK_NOTHROW(cudaFree(device_values));
    return worked;
}
