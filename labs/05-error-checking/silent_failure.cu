// There is no bug in this code. But on a machine with no GPU, or with a GPU that it was not
// compiled for, it leaves the values as they were and reports success.

#include <cstdio>
#include <cudalab/check.hpp>

__global__ void square(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] = data[i] * data[i];
    }
}

// TODO: if anything fails, print CUDA's error on stderr, leak nothing, and return false.
bool square_all(int* values, int n) {
    size_t bytes = n * sizeof(int);
    int* device_values = nullptr;
    cudaMalloc(&device_values, bytes);
    cudaMemcpy(device_values, values, bytes, cudaMemcpyHostToDevice);
    square<<<(n + 255) / 256, 256>>>(device_values, n);
    cudaMemcpy(values, device_values, bytes, cudaMemcpyDeviceToHost);
    cudaFree(device_values);
    return true;
}
