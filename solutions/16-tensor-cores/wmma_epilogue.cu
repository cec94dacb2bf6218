#include <cuda_pipeline.h>
#include <mma.h>

#include <cudalab/check.hpp>

namespace wmma = nvcuda::wmma;
using FragmentOfA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragmentOfB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using FragmentOfSums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// This is wmma_matmul with another start_copy and another ending. Fragments touch only shared
// memory, where tiles are whole and aligned whatever the sizes are.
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
        const half* from = matrix + (top + row) * width + left + column;
        int inside = top + row < height ? width - left - column : 0;
        // Only a width that is a multiple of 8 keeps every row aligned.
        if (inside > 0 && width % 8 == 0) {
            __pipeline_memcpy_async(&tile[row][column], from, 16);
        } else {
            for (int i = 0; i < 8; ++i)
                tile[row][column + i] = i < inside ? from[i] : __float2half(0.0f);
        }
    }
}

__global__ void __launch_bounds__(threads, 2)
    linear_relu_kernel(const half* a, const half* b, const float* bias, float* c, int m, int k,
                       int n) {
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

    // No lane knows which elements of a fragment it holds. In shared memory, each has a known
    // place.
    __shared__ __align__(32) float results[threads / 32][16][16];
    int lane = threadIdx.x % 32;
#pragma unroll
    for (int i = 0; i < fragments; ++i) {
#pragma unroll
        for (int j = 0; j < fragments; ++j) {
            wmma::store_matrix_sync(&results[warp][0][0], sums[i][j], 16, wmma::mem_row_major);
            __syncwarp();  // Lanes read what other lanes have stored.
            // Neighbouring lanes take neighbouring columns, so the stores use whole sectors.
            int column = left + x + 16 * j + lane % 16;
            for (int r = lane / 16; r < 16; r += 2) {
                int row = top + y + 16 * i + r;
                if (row < m && column < n)
                    c[row * n + column] = fmaxf(results[warp][r][lane % 16] + bias[column], 0.0f);
            }
            __syncwarp();  // All have finished before the next fragment takes its place.
        }
    }
}

void linear_relu(const half* a, const half* b, const float* bias, float* c, int m, int k, int n) {
    dim3 grid((n + tile_size - 1) / tile_size, (m + tile_size - 1) / tile_size);
    CUDA_CHECK_LAUNCH(linear_relu_kernel<<<grid, threads>>>(a, b, bias, c, m, k, n));
}
