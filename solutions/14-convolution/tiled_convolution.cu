#include <cudalab/check.hpp>

constexpr int radius = 3;
constexpr int side = 2 * radius + 1;

// A block of 32 by 8 threads computes 32 by 32 pixels, and fetches 38 by 38.
constexpr int out_tile = 32;
constexpr int in_tile = out_tile + 2 * radius;
constexpr int block_rows = 8;
constexpr int rows_each = out_tile / block_rows;

__constant__ float weights[side][side];

__device__ int clamp_to(int i, int size) {
    return min(max(i, 0), size - 1);
}

__global__ void apply_filter(const float* in, float* out, int width, int height) {
    __shared__ float tile[in_tile][in_tile];
    int left = blockIdx.x * out_tile;
    int top = blockIdx.y * out_tile;

    // One block-stride loop fills the whole tile, so the halo and its corners are no special case.
    // Clamping gives every place a pixel, even where the tile hangs over the image's edge.
    int thread = threadIdx.y * out_tile + threadIdx.x;
#pragma unroll
    for (int start = 0; start < in_tile * in_tile; start += out_tile * block_rows) {
        int row = (start + thread) / in_tile;
        int column = (start + thread) % in_tile;
        if (row < in_tile) {
            tile[row][column] = in[clamp_to(top + row - radius, height) * width +
                                   clamp_to(left + column - radius, width)];
        }
    }
    __syncthreads();  // Threads outside the image have helped to fetch, and must get here too.

    // A thread computes four pixels, one below the other. Their windows overlap, so once the loops
    // are unrolled, the compiler reads 10 rows of the tile in place of 4 × 7.
    int first_row = threadIdx.y * rows_each;
    float sums[rows_each] = {};
#pragma unroll
    for (int k = 0; k < rows_each; ++k) {
        for (int j = 0; j < side; ++j) {
            for (int i = 0; i < side; ++i) {
                sums[k] += weights[j][i] * tile[first_row + k + j][threadIdx.x + i];
            }
        }
    }

    int x = left + threadIdx.x;
#pragma unroll
    for (int k = 0; k < rows_each; ++k) {
        int y = top + first_row + k;
        if (x < width && y < height) out[y * width + x] = sums[k];
    }
}

void convolve_7x7(const float* in, float* out, int width, int height, const float* filter) {
    CUDA_CHECK(cudaMemcpyToSymbol(weights, filter, sizeof weights, 0, cudaMemcpyDeviceToDevice));
    // The grid counts tiles of out, and not blocks of threads.
    dim3 grid((width + out_tile - 1) / out_tile, (height + out_tile - 1) / out_tile);
    CUDA_CHECK_LAUNCH(apply_filter<<<grid, dim3(out_tile, block_rows)>>>(in, out, width, height));
}
