#include <cudalab/check.hpp>

__global__ void cube(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = in[i] * in[i] * in[i];
    }
}

float time_cube(const int* in, int* out, int n, cudaStream_t stream) {
    cudaEvent_t start, stop;
    CUDA_CHECK(cudaEventCreate(&start));
    CUDA_CHECK(cudaEventCreate(&stop));

    // All three share a queue, so the GPU reaches start when the earlier work is over, and stop
    // when the kernel is.
    CUDA_CHECK(cudaEventRecord(start, stream));
    CUDA_CHECK_LAUNCH(cube<<<(n + 255) / 256, 256, 0, stream>>>(in, out, n));
    CUDA_CHECK(cudaEventRecord(stop, stream));

    // So far they are only queued. An event has no time until the GPU reaches it.
    CUDA_CHECK(cudaEventSynchronize(stop));
    float milliseconds = 0;
    CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));

    CUDA_CHECK(cudaEventDestroy(start));
    CUDA_CHECK(cudaEventDestroy(stop));
    return milliseconds;
}
