// c = a × b, where a has m rows of k floats, b has k rows of n, and c has m rows of n. All three
// are row-major and in device memory. Each starts at a multiple of 16 bytes. The sizes go from 1 to
// 32,768, and k and n are multiples of 4.
//
// This version is right, but in each step a block first waits for its tiles, and then multiplies.
// Fetch the next tiles while it multiplies, with asynchronous copies for b at least. Half of the
// reads of shared memory, or more, must come while the reading warp has a copy under way. Keep
// tile_depth at 32 or less, and stay within vector_matmul's budgets of passes and bytes.

#include <cuda_pipeline.h>

#include <cudalab/check.hpp>

constexpr int tile_size = 128;  // A block computes this many rows and columns of c,
constexpr int tile_depth = 16;  // and walks along k in steps of this.
constexpr int thread_size = 8;  // A thread computes this many rows and columns.
constexpr int threads_across = tile_size / thread_size;
constexpr int threads = threads_across * threads_across;
constexpr int fetches = tile_size * tile_depth / (4 * threads);  // float4s per thread and tile

// a's tile is transposed, so that a thread's rows are neighbours in it. Its padding halves the bank
// conflicts of the stores, and is 4 floats so that every row stays aligned.
using TileOfA = float[tile_depth][tile_size + 4];
using TileOfB = float[tile_depth][tile_size];
using Sums = float[thread_size][thread_size];

// Loads this thread's share of a tile into registers. The tile's corner is (top, left), and it has
// `columns` columns. What a thread fetches has nothing to do with what it computes.
__device__ void fetch(float4 (&fours)[fetches], const float* matrix, int height, int width, int top,
                      int left, int columns) {
#pragma unroll
    for (int f = 0; f < fetches; ++f) {
        int at = 4 * (f * threads + threadIdx.x);
        int row = top + at / columns;
        int column = left + at % columns;
        // The width is a multiple of 4, so the four are aligned, and all inside or all outside.
        fours[f] = row < height && column < width
                       ? *reinterpret_cast<const float4*>(&matrix[row * width + column])
                       : make_float4(0, 0, 0, 0);
    }
}

// Four neighbours in a row of a go down a column of its tile.
__device__ void store_a(TileOfA& tile, const float4 (&fours)[fetches]) {
#pragma unroll
    for (int f = 0; f < fetches; ++f) {
        int at = 4 * (f * threads + threadIdx.x);
        int row = at / tile_depth;
        int d = at % tile_depth;
        tile[d][row] = fours[f].x;
        tile[d + 1][row] = fours[f].y;
        tile[d + 2][row] = fours[f].z;
        tile[d + 3][row] = fours[f].w;
    }
}

__device__ void store_b(TileOfB& tile, const float4 (&fours)[fetches]) {
#pragma unroll
    for (int f = 0; f < fetches; ++f) {
        int at = 4 * (f * threads + threadIdx.x);
        reinterpret_cast<float4&>(tile[at / tile_size][at % tile_size]) = fours[f];
    }
}

// Where the i-th row or column of a thread at y or x = t is: 4t to 4t + 3, and the same plus 64. So
// a thread's come in fours, and neighbouring lanes have neighbouring fours.
__device__ int place_of(int t, int i) {
    return i / 4 * (4 * threads_across) + 4 * t + i % 4;
}

// For each d, four loads serve 64 multiply-adds.
__device__ void multiply_tiles(Sums& sums, TileOfA& a_tile, TileOfB& b_tile, int x, int y) {
    __align__(16) float a_values[thread_size];
    __align__(16) float b_values[thread_size];
#pragma unroll
    for (int d = 0; d < tile_depth; ++d) {
#pragma unroll
        for (int i = 0; i < thread_size; i += 4) {
            reinterpret_cast<float4&>(a_values[i]) =
                reinterpret_cast<float4&>(a_tile[d][place_of(y, i)]);
            reinterpret_cast<float4&>(b_values[i]) =
                reinterpret_cast<float4&>(b_tile[d][place_of(x, i)]);
        }
#pragma unroll
        for (int i = 0; i < thread_size; ++i) {
#pragma unroll
            for (int j = 0; j < thread_size; ++j) sums[i][j] += a_values[i] * b_values[j];
        }
    }
}

__global__ void __launch_bounds__(threads, 2)
    matmul_kernel(const float* a, const float* b, float* c, int m, int k, int n) {
    __shared__ __align__(16) TileOfA a_tile;
    __shared__ __align__(16) TileOfB b_tile;
    int top = blockIdx.y * tile_size;
    int left = blockIdx.x * tile_size;
    int x = threadIdx.x % threads_across;
    int y = threadIdx.x / threads_across;

    __align__(16) Sums sums = {};
    float4 from_a[fetches];
    float4 from_b[fetches];
    // TODO: use two stages, and fill one while the block multiplies the other.
    for (int start = 0; start < k; start += tile_depth) {
        // All the loads start before any is used, so the thread waits only once.
        fetch(from_a, a, m, k, top, start, tile_depth);
        fetch(from_b, b, k, n, start, left, tile_size);
        store_a(a_tile, from_a);
        store_b(b_tile, from_b);
        __syncthreads();  // The tiles are whole before anyone reads them.
        multiply_tiles(sums, a_tile, b_tile, x, y);
        __syncthreads();  // Everyone has finished with them before they are overwritten.
    }

#pragma unroll
    for (int i = 0; i < thread_size; ++i) {
#pragma unroll
        for (int j = 0; j < thread_size; j += 4) {
            int row = top + place_of(y, i);
            int column = left + place_of(x, j);
            if (row < m && column < n)
                reinterpret_cast<float4&>(c[row * n + column]) =
                    reinterpret_cast<float4&>(sums[i][j]);
        }
    }
}

void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
    dim3 grid((n + tile_size - 1) / tile_size, (m + tile_size - 1) / tile_size);
    CUDA_CHECK_LAUNCH(matmul_kernel<<<grid, threads>>>(a, b, c, m, k, n));
}
