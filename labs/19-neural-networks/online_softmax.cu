// The softmax of the last exercise, but a row can now have any length from 1 up, such as a million.
// Values are still from -10,000 to 10,000, or -INFINITY.
//
// This version is right. But such a row fits neither registers nor shared memory, and it reads the
// row three times. Read it only twice, and write it once.

#include <cfloat>
#include <cudalab/check.hpp>

namespace {

constexpr int threads = 512;
constexpr unsigned all_lanes = 0xffffffff;

// The largest value or the sum of a whole block, for every thread. All of them must call it.
__device__ float block_max(float value) {
    __shared__ float maxima[threads / 32];
    for (int distance = 16; distance > 0; distance /= 2) {
        value = fmaxf(value, __shfl_down_sync(all_lanes, value, distance));
    }
    if (threadIdx.x % 32 == 0) maxima[threadIdx.x / 32] = value;
    __syncthreads();
    float largest = -FLT_MAX;
    for (float of_warp : maxima) largest = fmaxf(largest, of_warp);
    return largest;
}

__device__ float block_sum(float value) {
    __shared__ float sums[threads / 32];
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_down_sync(all_lanes, value, distance);
    }
    if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
    __syncthreads();
    float total = 0.0f;
    for (float of_warp : sums) total += of_warp;
    return total;
}

__global__ void softmax_rows(const float* __restrict__ in, float* __restrict__ out, int columns) {
    int start = blockIdx.x * columns;

    // TODO: find the maximum and the sum in one pass over the row, in place of these two.
    float largest = -FLT_MAX;
#pragma unroll 8
    for (int column = threadIdx.x; column < columns; column += threads) {
        largest = fmaxf(largest, in[start + column]);
    }
    float row_largest = block_max(largest);

    float sum = 0.0f;
#pragma unroll 8
    for (int column = threadIdx.x; column < columns; column += threads) {
        sum += expf(in[start + column] - row_largest);
    }
    float scale = 1.0f / block_sum(sum);

#pragma unroll 8
    for (int column = threadIdx.x; column < columns; column += threads) {
        out[start + column] = expf(in[start + column] - row_largest) * scale;
    }
}

}  // namespace

void softmax(const float* in, float* out, int rows, int columns) {
    CUDA_CHECK_LAUNCH(softmax_rows<<<rows, threads>>>(in, out, columns));
}
