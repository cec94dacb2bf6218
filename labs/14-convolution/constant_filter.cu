// The convolution of the last exercise. `filter` is on the GPU, and has exactly 2 * radius + 1 rows
// of as many weights. It can differ from call to call. Keep the launch's shape.
//
// This version is right, but half of its requests to global memory are for weights.

#include <cudalab/check.hpp>

constexpr int largest_radius = 7;

// TODO: keep the weights in a __constant__ array, and let the kernel read them there.

__device__ int clamp_to(int i, int size) {
    return min(max(i, 0), size - 1);
}

__global__ void apply_filter(const float* in, float* out, int width, int height,
                             const float* filter, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    int side = 2 * radius + 1;
    float sum = 0.0f;
    for (int j = 0; j < side; ++j) {
        int row = clamp_to(y + j - radius, height);
        for (int i = 0; i < side; ++i) {
            sum += filter[j * side + i] * in[row * width + clamp_to(x + i - radius, width)];
        }
    }
    out[y * width + x] = sum;
}

void convolve(const float* in, float* out, int width, int height, const float* filter, int radius) {
    dim3 block(32, 8);
    dim3 grid((width + 31) / 32, (height + 7) / 8);
    CUDA_CHECK_LAUNCH(apply_filter<<<grid, block>>>(in, out, width, height, filter, radius));
}
