// According to this function, the kernel takes a few microseconds however large n is.

#include <chrono>
#include <cudalab/check.hpp>

__global__ void cube(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = in[i] * in[i] * in[i];
    }
}

// Runs cube in `stream`, and returns the milliseconds that the GPU spent on that one launch.
// The stream may still hold earlier work, which must not be counted. n is at least 1.
float time_cube(const int* in, int* out, int n, cudaStream_t stream) {
    // TODO: time it with two events in place of the host's clock, and destroy them afterwards.
    auto before = std::chrono::steady_clock::now();
    CUDA_CHECK_LAUNCH(cube<<<(n + 255) / 256, 256, 0, stream>>>(in, out, n));
    auto after = std::chrono::steady_clock::now();
    return std::chrono::duration<float, std::milli>(after - before).count();
}
