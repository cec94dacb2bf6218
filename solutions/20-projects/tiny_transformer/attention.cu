#include <cfloat>
#include <cudalab/check.hpp>

namespace {

// With xor in place of down, every lane ends with the result.
__device__ float warp_sum(float value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(0xffffffff, value, distance);
    }
    return value;
}

// A block is one warp, and works on one head of one query.
__global__ void attend(const float* q, const float* k, const float* v, float* out, int queries,
                       int keys, int heads, int head_size) {
    extern __shared__ float weights[];
    int lane = threadIdx.x;
    int query = blockIdx.x;
    int width = heads * head_size;
    // From here on, the four pointers see only this head, and q and out only this query.
    q += query * width + blockIdx.y * head_size;
    out += query * width + blockIdx.y * head_size;
    k += blockIdx.y * head_size;
    v += blockIdx.y * head_size;
    // The causal mask is only a loop bound: the keys before this query's position, and its own.
    int visible = keys - queries + query + 1;

    // The scores. The lanes share each dot product, so that they read neighbouring floats.
    float scale = rsqrtf(head_size);
    float largest = -FLT_MAX;
    for (int key = 0; key < visible; ++key) {
        float part = 0.0f;
        for (int i = lane; i < head_size; i += 32) part += q[i] * k[key * width + i];
        float score = warp_sum(part) * scale;
        largest = fmaxf(largest, score);
        if (lane == 0) weights[key] = score;
    }
    __syncwarp();  // Lane 0 wrote the scores, and now every lane reads some.

    // Their softmax. The division can wait: there are usually fewer results than weights.
    float sum = 0.0f;
    for (int key = lane; key < visible; key += 32) {
        weights[key] = expf(weights[key] - largest);
        sum += weights[key];
    }
    sum = warp_sum(sum);
    __syncwarp();  // Now every lane reads all the weights.

    // The weighted average of the values.
    for (int i = lane; i < head_size; i += 32) {
        float total = 0.0f;
        for (int key = 0; key < visible; ++key) total += weights[key] * v[key * width + i];
        out[i] = total / sum;
    }
}

}  // namespace

void attention(const float* q, const float* k, const float* v, float* out, int queries, int keys,
               int heads, int head_size) {
    // The optimiser may load the last weights together with those after them. It uses only the real
    // ones, but compute-sanitizer reports the load unless there is room for a whole four.
    size_t shared_bytes = (keys + 3) / 4 * sizeof(float4);
    CUDA_CHECK_LAUNCH(attend<<<dim3(queries, heads), 32, shared_bytes>>>(q, k, v, out, queries,
                                                                         keys, heads, head_size));
}
