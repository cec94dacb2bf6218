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

// Starts to copy this thread's share of the tile of b whose corner is (top, left).
__device__ void start_copy(TileOfB& tile, const float* b, int k, int n, int top, int left) {
#pragma unroll
    for (int f = 0; f < fetches; ++f) {
        int at = 4 * (f * threads + threadIdx.x);
        int row = at / tile_size;
        int column = at % tile_size;
        if (top + row < k && left + column < n) {
            __pipeline_memcpy_async(&tile[row][column], &b[(top + row) * n + left + column], 16);
        } else {
            reinterpret_cast<float4&>(tile[row][column]) = make_float4(0, 0, 0, 0);
        }
    }
    __pipeline_commit();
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
    // Two stages: the block multiplies the tiles of one while the other is filled.
    __shared__ __align__(16) TileOfA a_tiles[2];
    __shared__ __align__(16) TileOfB b_tiles[2];
    int top = blockIdx.y * tile_size;
    int left = blockIdx.x * tile_size;
    int x = threadIdx.x % threads_across;
    int y = threadIdx.x / threads_across;

    __align__(16) Sums sums = {};
    // A copy cannot transpose, so a's next tile waits in registers. A load does not hold a thread
    // up until its value is used, and that is one step later.
    float4 from_a[fetches];
    fetch(from_a, a, m, k, top, 0, tile_depth);
    start_copy(b_tiles[0], b, k, n, 0, left);
    for (int start = 0, stage = 0; start < k; start += tile_depth, stage = 1 - stage) {
        store_a(a_tiles[stage], from_a);
        __pipeline_wait_prior(0);  // This thread's own copies have arrived.
        __syncthreads();           // So have everyone's, and nobody still reads the other stage.
        if (int next = start + tile_depth; next < k) {
            fetch(from_a, a, m, k, top, next, tile_depth);
            start_copy(b_tiles[1 - stage], b, k, n, next, left);
        }
        multiply_tiles(sums, a_tiles[stage], b_tiles[stage], x, y);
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
