#include <cudalab/check.hpp>

constexpr int radius = 4;

// They add up to 1, so the image keeps its brightness.
__constant__ float weights[2 * radius + 1] = {1 / 256.0f,  8 / 256.0f,  28 / 256.0f,
                                              56 / 256.0f, 70 / 256.0f, 56 / 256.0f,
                                              28 / 256.0f, 8 / 256.0f,  1 / 256.0f};

__device__ int clamp_to(int i, int size) {
    return min(max(i, 0), size - 1);
}

__global__ void blur_rows(const float* in, float* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0.0f;
    for (int dx = -radius; dx <= radius; ++dx) {
        sum += weights[radius + dx] * in[y * width + clamp_to(x + dx, width)];
    }
    out[y * width + x] = sum;
}

// Each thread walks down a column, but a warp's lanes still lie along a row. So in each step, the
// warp reads 32 neighbours.
__global__ void blur_columns(const float* in, float* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0.0f;
    for (int dy = -radius; dy <= radius; ++dy) {
        sum += weights[radius + dy] * in[clamp_to(y + dy, height) * width + x];
    }
    out[y * width + x] = sum;
}

void blur(const float* in, float* out, float* scratch, int width, int height) {
    dim3 block(32, 8);
    dim3 grid((width + 31) / 32, (height + 7) / 8);
    // Neither pass writes the array that it reads. The second needs rows from other blocks, and the
    // end of the first kernel is what makes it wait for them.
    CUDA_CHECK_LAUNCH(blur_rows<<<grid, block>>>(in, scratch, width, height));
    CUDA_CHECK_LAUNCH(blur_columns<<<grid, block>>>(scratch, out, width, height));
}
