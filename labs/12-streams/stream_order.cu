// The host has a job of its own to do: meanwhile(). It should do that while the GPU is copying and
// squaring, but here it starts only when the GPU has finished.

#include <cudalab/check.hpp>

__global__ void square(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] *= data[i];
    }
}

// values is an ordinary host array, device_data is room on the GPU, and both have n elements, n
// being at least 1. The GPU squares the values, and the host adds them up.
long long sum_of_squares(const int* values, int* device_data, int n, cudaStream_t stream,
                         void (*meanwhile)()) {
    // TODO: queue both copies and the kernel in `stream`, so that none of them holds the host up.
    // Call meanwhile() once, after that and before you wait. Free what you allocate.
    size_t bytes = n * sizeof(int);
    int* staging = new int[n];
    memcpy(staging, values, bytes);

    CUDA_CHECK(cudaMemcpy(device_data, staging, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK_LAUNCH(square<<<(n + 255) / 256, 256>>>(device_data, n));
    CUDA_CHECK(cudaMemcpy(staging, device_data, bytes, cudaMemcpyDeviceToHost));

    meanwhile();

    long long sum = 0;
    for (int i = 0; i < n; ++i) {
        sum += staging[i];
    }
    delete[] staging;
    return sum;
}
