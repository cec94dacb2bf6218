#include <mma.h>

namespace wmma = nvcuda::wmma;

__global__ void multiply_tiles(const half* a, const half* b, float* c, int count) {
    int tile = blockIdx.x * 4 + threadIdx.x / 32;
    // All lanes of a warp have the same tile, so a warp returns or stays as a whole.
    if (tile >= count) return;
    int start = tile * 16 * 16;

    // The layout of a factor is part of its fragment's type. It describes the memory to load from.
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_fragment;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b_fragment;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;

    wmma::fill_fragment(sums, 0.0f);  // mma_sync adds to what is there.
    // Every lane passes the tile's corner, and the call finds that lane's own elements.
    wmma::load_matrix_sync(a_fragment, a + start, 16);
    wmma::load_matrix_sync(b_fragment, b + start, 16);
    wmma::mma_sync(sums, a_fragment, b_fragment, sums);
    wmma::store_matrix_sync(c + start, sums, 16, wmma::mem_row_major);
}
