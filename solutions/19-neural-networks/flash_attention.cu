#include <cfloat>
#include <cudalab/check.hpp>

namespace {

constexpr int head_size = 32;
constexpr int query_tile = 64;
constexpr int key_tile = 16;

// A block has a thread for each of query_tile queries, and works on one head.
__global__ void attend(const float* q, const float* k, const float* v, float* out, int queries,
                       int keys, int heads) {
    // All the lanes of a warp read the same word of a tile, so there are no bank conflicts.
    __shared__ float k_tile[key_tile][head_size];
    __shared__ float v_tile[key_tile][head_size];
    int width = heads * head_size;
    int head_start = blockIdx.y * head_size;
    int first_query = blockIdx.x * query_tile;
    // Spare threads must fetch tiles and reach barriers. They repeat the last query's work.
    int query = min(first_query + threadIdx.x, queries - 1);
    int position = keys - queries + query;
    // No query of this block sees a key from here on, so those tiles are never fetched.
    int end = min(keys - queries + first_query + query_tile, keys);

    // Each loop over these arrays is unrolled, which keeps them in registers.
    float scaled_q[head_size];
    float total[head_size] = {};
#pragma unroll
    for (int i = 0; i < head_size; ++i) {
        scaled_q[i] = q[query * width + head_start + i] * rsqrtf(head_size);
    }

    float largest = -FLT_MAX;
    float sum = 0.0f;
    for (int first_key = 0; first_key < end; first_key += key_tile) {
        for (int at = threadIdx.x; at < key_tile * head_size; at += query_tile) {
            int row = at / head_size;
            int i = at % head_size;
            // A missing value will get a weight of 0, but 0 times an unset float may be a NaN.
            bool exists = first_key + row < keys;
            k_tile[row][i] = exists ? k[(first_key + row) * width + head_start + i] : 0.0f;
            v_tile[row][i] = exists ? v[(first_key + row) * width + head_start + i] : 0.0f;
        }
        __syncthreads();  // The tiles are whole before anyone reads them.

        // The mask also hides the missing keys, since they come after every position.
        float scores[key_tile];
        float new_largest = largest;
#pragma unroll
        for (int row = 0; row < key_tile; ++row) {
            float dot = 0.0f;
#pragma unroll
            for (int i = 0; i < head_size; ++i) dot += scaled_q[i] * k_tile[row][i];
            scores[row] = first_key + row <= position ? dot : -INFINITY;
            new_largest = fmaxf(new_largest, scores[row]);
        }

        // The sum and the totals were both weighted relative to the old maximum.
        float rescale = expf(largest - new_largest);
        largest = new_largest;
        sum *= rescale;
#pragma unroll
        for (int i = 0; i < head_size; ++i) total[i] *= rescale;

#pragma unroll
        for (int row = 0; row < key_tile; ++row) {
            float weight = expf(scores[row] - largest);
            sum += weight;
#pragma unroll
            for (int i = 0; i < head_size; ++i) total[i] += weight * v_tile[row][i];
        }
        __syncthreads();  // Everyone has finished with the tiles before they are overwritten.
    }

    if (first_query + threadIdx.x < queries) {
#pragma unroll
        for (int i = 0; i < head_size; ++i) out[query * width + head_start + i] = total[i] / sum;
    }
}

}  // namespace

void flash_attention(const float* q, const float* k, const float* v, float* out, int queries,
                     int keys, int heads) {
    dim3 grid((queries + query_tile - 1) / query_tile, heads);
    CUDA_CHECK_LAUNCH(attend<<<grid, query_tile>>>(q, k, v, out, queries, keys, heads));
}
