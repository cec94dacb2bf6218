#include <cudalab/check.hpp>

__global__ void square(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] *= data[i];
    }
}

long long sum_of_squares(const int* values, int* device_data, int n, cudaStream_t stream,
                         void (*meanwhile)()) {
    size_t bytes = n * sizeof(int);
    // Only pinned memory can be copied without the host's help. Pinning is slow, so a program that
    // does this often would keep the buffer from one call to the next.
    int* staging = nullptr;
    CUDA_CHECK(cudaMallocHost(&staging, bytes));
    memcpy(staging, values, bytes);

    // One stream keeps the three steps in order, and the host waits for none of them.
    CUDA_CHECK(cudaMemcpyAsync(device_data, staging, bytes, cudaMemcpyHostToDevice, stream));
    CUDA_CHECK_LAUNCH(square<<<(n + 255) / 256, 256, 0, stream>>>(device_data, n));
    CUDA_CHECK(cudaMemcpyAsync(staging, device_data, bytes, cudaMemcpyDeviceToHost, stream));

    meanwhile();

    // Until this returns, the staging buffer belongs to the GPU.
    CUDA_CHECK(cudaStreamSynchronize(stream));
    long long sum = 0;
    for (int i = 0; i < n; ++i) {
        sum += staging[i];
    }
    CUDA_CHECK(cudaFreeHost(staging));
    return sum;
}
