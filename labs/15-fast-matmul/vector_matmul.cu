// c = a × b, where a has m rows of k floats, b has k rows of n, and c has m rows of n. All three
// are row-major and in device memory. Each starts at a multiple of 16 bytes. m, k and n can be
// anything from 1 to 32,768.
//
// This version is right, but it moves one float at a time. Load four at a time from global memory,
// wherever the rows are aligned for that. In shared memory, use at most 11 passes for every 64
// multiply-adds of a warp. A block must still compute at least 64 by 64 elements of c.

#include <cudalab/check.hpp>

constexpr int tile_size = 128;  // A block computes this many rows and columns of c,
constexpr int tile_depth = 8;   // and walks along k in steps of this.
constexpr int thread_size = 8;  // A thread computes this many rows and columns.
constexpr int threads_across = tile_size / thread_size;
constexpr int threads = threads_across * threads_across;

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

// The bounds ask for few enough registers that a multiprocessor holds two blocks. One can then
// compute while the other waits for its tiles.
__global__ void __launch_bounds__(threads, 2)
    matmul_kernel(const float* a, const float* b, float* c, int m, int k, int n) {
    __shared__ float a_tile[tile_size][tile_depth];
    __shared__ float b_tile[tile_depth][tile_size];
    int top = blockIdx.y * tile_size;
    int left = blockIdx.x * tile_size;
    // A thread has columns x, x + 16, x + 32 and so on, and rows likewise. Neighbouring lanes then
    // read neighbouring banks of b_tile. With 8 adjacent columns each, they would share 4 banks.
    int x = threadIdx.x % threads_across;
    int y = threadIdx.x / threads_across;

    // Every loop that indexes these arrays is unrolled, so they stay in registers.
    float sums[thread_size][thread_size] = {};
    float a_values[thread_size];
    float b_values[thread_size];
    // TODO: read global and shared memory with float4.
    for (int start = 0; start < k; start += tile_depth) {
        load_tile(a_tile, a, m, k, top, start);
        load_tile(b_tile, b, k, n, start, left);
        __syncthreads();  // The tiles are whole before anyone reads them.

#pragma unroll
        for (int d = 0; d < tile_depth; ++d) {
            // An outer product: 16 loads serve 64 multiply-adds.
#pragma unroll
            for (int i = 0; i < thread_size; ++i) {
                a_values[i] = a_tile[y + i * threads_across][d];
                b_values[i] = b_tile[d][x + i * threads_across];
            }
#pragma unroll
            for (int i = 0; i < thread_size; ++i) {
#pragma unroll
                for (int j = 0; j < thread_size; ++j) sums[i][j] += a_values[i] * b_values[j];
            }
        }
        __syncthreads();  // Everyone has finished with them before they are overwritten.
    }

#pragma unroll
    for (int i = 0; i < thread_size; ++i) {
#pragma unroll
        for (int j = 0; j < thread_size; ++j) {
            int row = top + y + i * threads_across;
            int column = left + x + j * threads_across;
            if (row < m && column < n) c[row * n + column] = sums[i][j];
        }
    }
}

void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
    dim3 grid((n + tile_size - 1) / tile_size, (m + tile_size - 1) / tile_size);
    CUDA_CHECK_LAUNCH(matmul_kernel<<<grid, threads>>>(a, b, c, m, k, n));
}
