#include <cuda_pipeline.h>
#include <mma.h>

#include <cudalab/check.hpp>

namespace wmma = nvcuda::wmma;
using FragmentOfA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentOfB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using FragmentOfSums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// This is lab 15's double_buffer, with warps in place of threads and fragments in place of floats.
constexpr int tile_size = 128;  // A block computes this many rows and columns of c,
constexpr int tile_depth = 32;  // and walks along k in steps of this.
constexpr int fragments = 4;    // A warp computes this many fragments down and across.
constexpr int warps_across = tile_size / (16 * fragments);
constexpr int threads = 32 * warps_across * warps_across;
// A fragment is read 8 rows at a time. These 16 bytes move each row to other banks than the last.
constexpr int padding = 8;

// The whole block starts to copy the part of a matrix whose corner is (top, left) into a tile, 8
// halves at a time. Places beyond the edge get zeros, which change no sum.
template <int rows, int stride>
__device__ void start_copy(half (&tile)[rows][stride], const half* matrix, int height, int width,
                           int top, int left) {
    constexpr int columns = stride - padding;
    static_assert(rows * columns % (8 * threads) == 0, "every thread copies as many elements");
#pragma unroll
    for (int first = 0; first < rows * columns; first += 8 * threads) {
        int row = (first + 8 * threadIdx.x) / columns;
        int column = (first + 8 * threadIdx.x) % columns;
        if (top + row < height && left + column < width) {
            __pipeline_memcpy_async(&tile[row][column],
                                    &matrix[(top + row) * width + left + column], 16);
        } else {
            reinterpret_cast<int4&>(tile[row][column]) = make_int4(0, 0, 0, 0);
        }
    }
}

__global__ void __launch_bounds__(threads, 2)
    matmul_kernel(const half* a, const half* b, float* c, int m, int k, int n) {
    __shared__ __align__(32) half a_tiles[2][tile_size][tile_depth + padding];
    __shared__ __align__(32) half b_tiles[2][tile_depth][tile_size + padding];
    int top = blockIdx.y * tile_size;
    int left = blockIdx.x * tile_size;
    // The corner of this warp's part of the tile. All of its lanes have the same one.
    int warp = threadIdx.x / 32;
    int x = warp % warps_across * fragments * 16;
    int y = warp / warps_across * fragments * 16;

    start_copy(a_tiles[0], a, m, k, top, 0);
    start_copy(b_tiles[0], b, k, n, 0, left);
    __pipeline_commit();

    FragmentOfSums sums[fragments][fragments];
#pragma unroll
    for (int i = 0; i < fragments; ++i) {
#pragma unroll
        for (int j = 0; j < fragments; ++j) wmma::fill_fragment(sums[i][j], 0.0f);
    }

    for (int start = 0, stage = 0; start < k; start += tile_depth, stage = 1 - stage) {
        __pipeline_wait_prior(0);
        __syncthreads();  // This stage is whole, and everyone has finished with the other.
        if (int next = start + tile_depth; next < k) {
            start_copy(a_tiles[1 - stage], a, m, k, top, next);
            start_copy(b_tiles[1 - stage], b, k, n, next, left);
            __pipeline_commit();
        }

#pragma unroll
        for (int d = 0; d < tile_depth; d += 16) {
            // An outer product of fragments: 8 loads serve 16 products. The leading dimensions are
            // those of the tiles, with their padding.
            FragmentOfA a_fragments[fragments];
            FragmentOfB b_fragments[fragments];
#pragma unroll
            for (int i = 0; i < fragments; ++i) {
                wmma::load_matrix_sync(a_fragments[i], &a_tiles[stage][y + 16 * i][d],
                                       tile_depth + padding);
                wmma::load_matrix_sync(b_fragments[i], &b_tiles[stage][d][x + 16 * i],
                                       tile_size + padding);
            }
#pragma unroll
            for (int i = 0; i < fragments; ++i) {
#pragma unroll
                for (int j = 0; j < fragments; ++j)
                    wmma::mma_sync(sums[i][j], a_fragments[i], b_fragments[j], sums[i][j]);
            }
        }
    }

    // m and n are multiples of 16, so a fragment is either all inside c or all outside.
#pragma unroll
    for (int i = 0; i < fragments; ++i) {
#pragma unroll
        for (int j = 0; j < fragments; ++j) {
            int row = top + y + 16 * i;
            int column = left + x + 16 * j;
            if (row < m && column < n)
                wmma::store_matrix_sync(&c[row * n + column], sums[i][j], n, wmma::mem_row_major);
        }
    }
}

void matmul(const half* a, const half* b, float* c, int m, int k, int n) {
    dim3 grid((n + tile_size - 1) / tile_size, (m + tile_size - 1) / tile_size);
    CUDA_CHECK_LAUNCH(matmul_kernel<<<grid, threads>>>(a, b, c, m, k, n));
}
