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

// Four neighbours in a row, from a column that is a multiple of 4, with zeros beyond the edge.
__device__ float4 load4(const float* matrix, int height, int width, int row, int column) {
    if (row >= height || column >= width) return make_float4(0, 0, 0, 0);
    const float* first = &matrix[row * width + column];
    // Only such a width keeps every row aligned. It also means that all four are inside.
    if (width % 4 == 0) return *reinterpret_cast<const float4*>(first);
    int inside = width - column;
    return make_float4(first[0], inside > 1 ? first[1] : 0, inside > 2 ? first[2] : 0,
                       inside > 3 ? first[3] : 0);
}

// Loads this thread's share of a tile into registers. The tile's corner is (top, left), and it has
// `columns` columns. What a thread fetches has nothing to do with what it computes.
__device__ void fetch(float4 (&fours)[fetches], const float* matrix, int height, int width, int top,
                      int left, int columns) {
#pragma unroll
    for (int f = 0; f < fetches; ++f) {
        int at = 4 * (f * threads + threadIdx.x);
        fours[f] = load4(matrix, height, width, top + at / columns, left + at % columns);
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

    Sums sums = {};
    float4 from_a[fetches];
    float4 from_b[fetches];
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

    // This runs once, and not once for each step, so single floats will do.
#pragma unroll
    for (int i = 0; i < thread_size; ++i) {
#pragma unroll
        for (int j = 0; j < thread_size; ++j) {
            int row = top + place_of(y, i);
            int column = left + place_of(x, j);
            if (row < m && column < n) c[row * n + column] = sums[i][j];
        }
    }
}

void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
    dim3 grid((n + tile_size - 1) / tile_size, (m + tile_size - 1) / tile_size);
    CUDA_CHECK_LAUNCH(matmul_kernel<<<grid, threads>>>(a, b, c, m, k, n));
}
