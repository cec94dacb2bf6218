// a, b and c each hold `count` tiles of 16 by 16 elements, one after another. Tile t of c is tile t
// of a times tile t of b. The tiles of a and c are row-major, but those of b are COLUMN-major.
//
// Blocks have 128 threads, and warp t of the grid computes tile t. The last block may have spare
// warps. This version is right, but it uses no tensor cores.

#include <mma.h>

namespace wmma = nvcuda::wmma;

__global__ void multiply_tiles(const half* a, const half* b, float* c, int count) {
    int tile = blockIdx.x * 4 + threadIdx.x / 32;
    if (tile >= count) return;
    int start = tile * 16 * 16;

    // TODO: replace these loops with fragments, and one call of wmma::mma_sync.
    for (int element = threadIdx.x % 32; element < 16 * 16; element += 32) {
        int row = element / 16;
        int column = element % 16;
        float sum = 0.0f;
        for (int i = 0; i < 16; ++i) {
            sum += __half2float(a[start + row * 16 + i]) * __half2float(b[start + column * 16 + i]);
        }
        c[start + element] = sum;
    }
}
