#include <cudalab/check.hpp>

__global__ void square(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] = data[i] * data[i];
    }
}

void square_on_gpu(const int* input, int* output, int n) {
    // CUDA counts in bytes. Working the size out once keeps the three calls in agreement.
    size_t bytes = n * sizeof(int);

    int* device_data = nullptr;
    CUDA_CHECK(cudaMalloc(&device_data, bytes));
    CUDA_CHECK(cudaMemcpy(device_data, input, bytes, cudaMemcpyHostToDevice));

    CUDA_CHECK_LAUNCH(square<<<(n + 255) / 256, 256>>>(device_data, n));

    // The launch returned at once, but this copy waits for the kernel before it starts.
    CUDA_CHECK(cudaMemcpy(output, device_data, bytes, cudaMemcpyDeviceToHost));
    // Device memory is not released when its pointer goes out of scope.
    CUDA_CHECK(cudaFree(device_data));
}
