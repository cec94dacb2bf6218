// c = a × b, where a has m rows of k floats, b has k rows of n, and c has m rows of n. All three
// are row-major and in device memory. m, k and n can be anything from 1 to 32,768.
//
// This version is right, but it uses each value that it loads from a_tile only once. Use at most 20
// passes of shared memory for every 64 multiply-adds of a warp, with no bank conflicts, and keep
// the sums in registers. You may change the constants, but a block must compute at least 64 by 64
// elements of c.

#include <cudalab/check.hpp>

constexpr int tile_size = 64;   // A block computes this many rows and columns of c,
constexpr int tile_depth = 16;  // and walks along k in steps of this.
constexpr int thread_rows = 8;  // A thread computes this many elements of one column.
constexpr int threads = tile_size / thread_rows * tile_size;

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
    // The lanes of a warp have the same rows and neighbouring columns. So they all read one word of
    // a_tile, read 32 banks of b_tile, and write whole sectors of c.
    int x = threadIdx.x % tile_size;
    int y = threadIdx.x / tile_size * thread_rows;

    // Every loop that indexes this array is unrolled, so it stays in registers.
    // TODO: give each thread a square of 8 by 8 results.
    float sums[thread_rows] = {};
    for (int start = 0; start < k; start += tile_depth) {
        load_tile(a_tile, a, m, k, top, start);
        load_tile(b_tile, b, k, n, start, left);
        __syncthreads();  // The tiles are whole before anyone reads them.

#pragma unroll
        for (int d = 0; d < tile_depth; ++d) {
            float b_value = b_tile[d][x];  // One load serves all of the thread's sums.
#pragma unroll
            for (int i = 0; i < thread_rows; ++i) sums[i] += a_tile[y + i][d] * b_value;
        }
        __syncthreads();  // Everyone has finished with them before they are overwritten.
    }

    // Each element has its own guard, because the edge can run through a thread's column.
#pragma unroll
    for (int i = 0; i < thread_rows; ++i) {
        int row = top + y + i;
        if (row < m && left + x < n) c[row * n + left + x] = sums[i];
    }
}

void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
    dim3 grid((n + tile_size - 1) / tile_size, (m + tile_size - 1) / tile_size);
    CUDA_CHECK_LAUNCH(matmul_kernel<<<grid, threads>>>(a, b, c, m, k, n));
}
