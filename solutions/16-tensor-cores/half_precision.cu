#include <cuda_fp16.h>

constexpr float largest_half = 65504.0f;

__global__ void to_half(const float* in, half* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // Clamp while the value is still a float. One infinity would spoil every sum that it enters.
    if (i < n) out[i] = __float2half(fminf(fmaxf(in[i], -largest_half), largest_half));
}

__global__ void matvec(const half* matrix, const half* x, float* y, int rows, int columns) {
    int row = blockIdx.x * 8 + threadIdx.x / 32;
    int lane = threadIdx.x % 32;
    if (row >= rows) return;
    const half2* row_pairs = reinterpret_cast<const half2*>(matrix + row * columns);
    const half2* x_pairs = reinterpret_cast<const half2*>(x);

    float sum = 0.0f;
    for (int pair = lane; pair < columns / 2; pair += 32) {
        // Convert before multiplying: a float holds the product of any two halves exactly. The
        // kernel waits for memory, so the conversions cost almost nothing.
        float2 weights = __half22float2(row_pairs[pair]);
        float2 factors = __half22float2(x_pairs[pair]);
        sum += weights.x * factors.x + weights.y * factors.y;
    }

    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    }
    if (lane == 0) y[row] = sum;
}
