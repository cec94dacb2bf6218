// c = a × b, where a has m rows of k floats, b has k rows of n, and c has m rows of n. All three
// are row-major and in device memory. m, k and n can be anything from 1 to 32,768.
//
// This is lab 11's tiled_matmul. It is right, but it loads two values for each multiply-add. Use at
// most 10 passes of shared memory for every 8 multiply-adds of a warp, and keep the sums in
// registers. You may change the constants. A block must compute at least 32 by 32 elements of c.

#include <cudalab/check.hpp>

constexpr int tile_size = 16;   // A block computes this many rows and columns of c,
constexpr int tile_depth = 16;  // and walks along k in steps of this.
constexpr int threads = tile_size * tile_size;

// The whole block copies the part of a matrix whose corner is (top, left) into a tile. Neighbouring
// threads read neighbouring elements. Places beyond the edge get zeros, which change no sum.
template <int rows, int columns>
__device__ void load_tile(float (&tile)[rows][columns], const float* matrix, int height, int width,
                          int top, int left) {
    static_assert(rows * columns % threads == 0, "every thread copies as many elements");
#pragma unroll
    for (int first = 0; first < rows * columns; first += threads) {
        int row = (first + threadIdx.x) / columns;
        int column = (first + threadIdx.x) % columns;
        bool is_inside = top + row < height && left + column < width;
        tile[row][column] = is_inside ? matrix[(top + row) * width + left + column] : 0.0f;
    }
}

__global__ void matmul_kernel(const float* a, const float* b, float* c, int m, int k, int n) {
    __shared__ float a_tile[tile_size][tile_depth];
    __shared__ float b_tile[tile_depth][tile_size];
    int top = blockIdx.y * tile_size;
    int left = blockIdx.x * tile_size;
    int x = threadIdx.x % tile_size;
    int y = threadIdx.x / tile_size;

    // TODO: give each thread 8 results in one column of c, in a larger tile.
    float sum = 0.0f;
    for (int start = 0; start < k; start += tile_depth) {
        load_tile(a_tile, a, m, k, top, start);
        load_tile(b_tile, b, k, n, start, left);
        __syncthreads();
#pragma unroll
        for (int d = 0; d < tile_depth; ++d) sum += a_tile[y][d] * b_tile[d][x];
        __syncthreads();
    }
    if (top + y < m && left + x < n) c[(top + y) * n + left + x] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
    dim3 grid((n + tile_size - 1) / tile_size, (m + tile_size - 1) / tile_size);
    CUDA_CHECK_LAUNCH(matmul_kernel<<<grid, threads>>>(a, b, c, m, k, n));
}
