// The causal attention of the last exercise, with the same layout and the same accuracy. But
// head_size is always 32, and there can be any number of keys, with 1 <= queries <= keys.
// Each array has at most 2^30 floats, so an index fits an int.
//
// - Read q once. Write out once, and write nothing else to global memory.
// - Let at least 16 queries share each fetch of a row of k or v, and coalesce those fetches.
//
// The tile sizes and the launch below are a suggestion. You may change them.

#include <cfloat>
#include <cudalab/check.hpp>

namespace {

constexpr int head_size = 32;
constexpr int query_tile = 64;
constexpr int key_tile = 16;

// A block has a thread for each of query_tile queries, and works on one head.
__global__ void attend(const float* q, const float* k, const float* v, float* out, int queries,
                       int keys, int heads) {
    // TODO: keep this thread's query, and its running maximum, sum and totals, in registers.

    for (int first_key = 0; first_key < keys; first_key += key_tile) {
        // TODO: let the block fetch a tile of k and one of v into shared memory.
        // TODO: score this thread's query against the tile, rescale, and add the tile's share.
    }

    // TODO: divide, and store.
}

}  // namespace

void flash_attention(const float* q, const float* k, const float* v, float* out, int queries,
                     int keys, int heads) {
    dim3 grid((queries + query_tile - 1) / query_tile, heads);
    CUDA_CHECK_LAUNCH(attend<<<grid, query_tile>>>(q, k, v, out, queries, keys, heads));
}
