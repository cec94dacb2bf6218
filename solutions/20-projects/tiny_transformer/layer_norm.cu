#include <cudalab/check.hpp>

namespace {

constexpr int values_per_thread = 16;
constexpr unsigned all_lanes = 0xffffffff;

// With xor in place of down, every lane ends with the result.
__device__ float warp_sum(float value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(all_lanes, value, distance);
    }
    return value;
}

// The sum for all the threads of a row, which are either one warp or the whole block.
__device__ float row_sum(float value) {
    __shared__ float sums[32];
    int lane = threadIdx.x % 32;
    value = warp_sum(value);
    if (blockDim.x == 32) return value;
    if (lane == 0) sums[threadIdx.x / 32] = value;
    __syncthreads();  // Every warp's sum is there before anyone reads them.
    value = lane < blockDim.x / 32 ? sums[lane] : 0.0f;
    __syncthreads();  // Everyone has read them before the next call overwrites them.
    return warp_sum(value);
}

// The threads hold their row in registers, so a second pass over it costs no traffic.
__global__ void normalise_rows(const float* __restrict__ in, const float* __restrict__ gain,
                               const float* __restrict__ bias, float* __restrict__ out, int rows,
                               int columns, float epsilon) {
    size_t row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows) return;
    int start = row * columns;
    float values[values_per_thread];

    float sum = 0.0f;
#pragma unroll
    for (int i = 0; i < values_per_thread; ++i) {
        int column = i * blockDim.x + threadIdx.x;
        values[i] = column < columns ? in[start + column] : 0.0f;
        sum += values[i];
    }
    float mean = row_sum(sum) / columns;

    // Subtract first, and then square. The squares are small, and none cancels another.
    float squares = 0.0f;
#pragma unroll
    for (int i = 0; i < values_per_thread; ++i) {
        int column = i * blockDim.x + threadIdx.x;
        // A place past the end must stay 0, or it would add mean * mean.
        if (column < columns) values[i] -= mean;
        squares += values[i] * values[i];
    }
    float scale = rsqrtf(row_sum(squares) / columns + epsilon);

#pragma unroll
    for (int i = 0; i < values_per_thread; ++i) {
        int column = i * blockDim.x + threadIdx.x;
        if (column < columns) out[start + column] = values[i] * scale * gain[column] + bias[column];
    }
}

}  // namespace

void layer_norm(const float* in, const float* gain, const float* bias, float* out, int rows,
                int columns, float epsilon) {
    // As few whole warps as can hold a row.
    constexpr int values_per_warp = 32 * values_per_thread;
    int warps = (columns + values_per_warp - 1) / values_per_warp;
    // A GPU cannot start blocks as fast as it can finish short rows, so those share a block.
    dim3 block(32 * warps, warps == 1 ? 4 : 1);
    int blocks = (rows - 1) / block.y + 1;
    CUDA_CHECK_LAUNCH(
        normalise_rows<<<blocks, block>>>(in, gain, bias, out, rows, columns, epsilon));
}
