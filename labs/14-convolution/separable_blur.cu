// A Gaussian blur of 9 by 9. `in`, `out` and `scratch` are on the GPU, and do not overlap. Each has
// `height` rows of `width` floats, and both sizes are from 1 to 30,000. A place outside the image
// counts as the nearest pixel inside it. You may use `scratch` for anything.
//
// This version is right, but it takes 81 steps for each pixel, where 18 would do. You may change
// both the kernel and its launch. Give no thread more than 16 pixels of out.

#include <cudalab/check.hpp>

constexpr int radius = 4;

// They add up to 1, so the image keeps its brightness.
__constant__ float weights[2 * radius + 1] = {1 / 256.0f,  8 / 256.0f,  28 / 256.0f,
                                              56 / 256.0f, 70 / 256.0f, 56 / 256.0f,
                                              28 / 256.0f, 8 / 256.0f,  1 / 256.0f};

__device__ int clamp_to(int i, int size) {
    return min(max(i, 0), size - 1);
}

__global__ void blur_square(const float* in, float* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0.0f;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            float weight = weights[radius + dy] * weights[radius + dx];
            sum += weight * in[clamp_to(y + dy, height) * width + clamp_to(x + dx, width)];
        }
    }
    out[y * width + x] = sum;
}

void blur(const float* in, float* out, float* scratch, int width, int height) {
    dim3 block(32, 8);
    dim3 grid((width + 31) / 32, (height + 7) / 8);
    // TODO: blur along the rows, and then along the columns.
    CUDA_CHECK_LAUNCH(blur_square<<<grid, block>>>(in, out, width, height));
}
