// Until now the tests have put your data on the GPU for you. This time it starts on the host.

#include <cudalab/check.hpp>

__global__ void square(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] = data[i] * data[i];
    }
}

// input and output are ordinary host arrays of n elements each, and n is at least 1.
void square_on_gpu(const int* input, int* output, int n) {
    int* device_data = nullptr;
    // TODO: allocate device_data, and copy the input into it.

    // This wrapper speaks up if CUDA refuses the launch. Lab 05 explains how it works.
    CUDA_CHECK_LAUNCH(square<<<(n + 255) / 256, 256>>>(device_data, n));

    // TODO: copy the results into output, and free device_data.
}
