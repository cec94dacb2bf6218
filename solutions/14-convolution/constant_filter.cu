#include <cudalab/check.hpp>

constexpr int largest_radius = 7;
constexpr int largest_side = 2 * largest_radius + 1;

// Its size is fixed at compile time, so it has room for the largest filter. A smaller one fills the
// start of it, with rows of its own length.
__constant__ float weights[largest_side * largest_side];

__device__ int clamp_to(int i, int size) {
    return min(max(i, 0), size - 1);
}

__global__ void apply_filter(const float* in, float* out, int width, int height, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    int side = 2 * radius + 1;
    float sum = 0.0f;
    for (int j = 0; j < side; ++j) {
        int row = clamp_to(y + j - radius, height);
        for (int i = 0; i < side; ++i) {
            // All the lanes of a warp want the same weight, so one read serves them all.
            sum += weights[j * side + i] * in[row * width + clamp_to(x + i - radius, width)];
        }
    }
    out[y * width + x] = sum;
}

void convolve(const float* in, float* out, int width, int height, const float* filter, int radius) {
    // Only this filter's bytes: the caller's array ends there. The copy and the kernel are in one
    // stream, so the kernel sees the new weights.
    int side = 2 * radius + 1;
    size_t bytes = side * side * sizeof(float);
    CUDA_CHECK(cudaMemcpyToSymbol(weights, filter, bytes, 0, cudaMemcpyDeviceToDevice));

    dim3 block(32, 8);
    dim3 grid((width + 31) / 32, (height + 7) / 8);
    CUDA_CHECK_LAUNCH(apply_filter<<<grid, block>>>(in, out, width, height, radius));
}
