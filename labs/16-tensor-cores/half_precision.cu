// Halves take half the memory of floats, but they have fewer digits and a much smaller range. Both
// kernels are right for small whole numbers, and wrong for others.

#include <cuda_fp16.h>

// Rounds each of n finite floats to the nearest finite half, so it never gives infinity. The launch
// has at least n threads.
__global__ void to_half(const float* in, half* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: keep large values from overflowing.
    if (i < n) out[i] = __float2half(in[i]);
}

// y = matrix × x, as exactly as floats would give it. matrix is row-major, and `columns` is even.
// Blocks have 256 threads, and each warp computes one element of y.
__global__ void matvec(const half* matrix, const half* x, float* y, int rows, int columns) {
    int row = blockIdx.x * 8 + threadIdx.x / 32;
    int lane = threadIdx.x % 32;
    if (row >= rows) return;
    const half2* row_pairs = reinterpret_cast<const half2*>(matrix + row * columns);
    const half2* x_pairs = reinterpret_cast<const half2*>(x);

    // TODO: keep the data in halves, but lose nothing in the products or in their sum.
    half2 sums = __floats2half2_rn(0.0f, 0.0f);
    for (int pair = lane; pair < columns / 2; pair += 32) {
        sums += row_pairs[pair] * x_pairs[pair];
    }
    float sum = __low2float(sums) + __high2float(sums);

    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    }
    if (lane == 0) y[row] = sum;
}
