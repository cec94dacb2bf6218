#include <cfloat>
#include <cudalab/check.hpp>

namespace {

constexpr int values_per_thread = 16;
constexpr unsigned all_lanes = 0xffffffff;

// With xor in place of down, every lane ends with the result.
__device__ float warp_max(float value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value = fmaxf(value, __shfl_xor_sync(all_lanes, value, distance));
    }
    return value;
}

__device__ float warp_sum(float value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(all_lanes, value, distance);
    }
    return value;
}

// For all the threads of a row, which are either one warp or the whole block. Every warp combines
// the warps' results for itself, so one barrier is enough.
__device__ float row_max(float value) {
    __shared__ float maxima[32];
    int lane = threadIdx.x % 32;
    value = warp_max(value);
    if (blockDim.x == 32) return value;
    if (lane == 0) maxima[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_max(lane < blockDim.x / 32 ? maxima[lane] : -FLT_MAX);
}

__device__ float row_sum(float value) {
    __shared__ float sums[32];
    int lane = threadIdx.x % 32;
    value = warp_sum(value);
    if (blockDim.x == 32) return value;
    if (lane == 0) sums[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_sum(lane < blockDim.x / 32 ? sums[lane] : 0.0f);
}

// The threads hold their row in registers, so it is read once and written once, as in a copy.
__global__ void softmax_rows(const float* in, float* out, int rows, int columns) {
    size_t row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows) return;
    int start = row * columns;
    float values[values_per_thread];

    // Places past the end get -INFINITY. It is never the maximum, and its exponential is 0.
    float largest = -FLT_MAX;
#pragma unroll
    for (int i = 0; i < values_per_thread; ++i) {
        int column = i * blockDim.x + threadIdx.x;
        values[i] = column < columns ? in[start + column] : -INFINITY;
        largest = fmaxf(largest, values[i]);
    }
    largest = row_max(largest);

    // No exponent is above 0, so nothing overflows. One is exactly 0, so the sum is at least 1.
    float sum = 0.0f;
#pragma unroll
    for (int i = 0; i < values_per_thread; ++i) {
        values[i] = expf(values[i] - largest);
        sum += values[i];
    }
    // One division for each thread is much cheaper than one for each value.
    float scale = 1.0f / row_sum(sum);

#pragma unroll
    for (int i = 0; i < values_per_thread; ++i) {
        int column = i * blockDim.x + threadIdx.x;
        if (column < columns) out[start + column] = values[i] * scale;
    }
}

}  // namespace

void softmax(const float* in, float* out, int rows, int columns) {
    // As few whole warps as can hold a row.
    constexpr int values_per_warp = 32 * values_per_thread;
    int warps = (columns + values_per_warp - 1) / values_per_warp;
    // A GPU cannot start blocks as fast as it can finish short rows, so those share a block.
    dim3 block(32 * warps, warps == 1 ? 4 : 1);
    int blocks = (rows - 1) / block.y + 1;
    CUDA_CHECK_LAUNCH(softmax_rows<<<blocks, block>>>(in, out, rows, columns));
}
