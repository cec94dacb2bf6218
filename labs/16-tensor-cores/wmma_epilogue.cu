// One layer of a neural network: c[row][column] = max((a × b)[row][column] + bias[column], 0).
//
// a has m rows of k halves, b has k rows of n, c has m rows of n floats, and bias has n floats. All
// are row-major, and come from cudaMalloc. m, k and n can be anything from 1 to 32,768. Use one
// launch, and multiply on tensor cores. You may change the launch, or start again from your
// wmma_matmul.

#include <mma.h>

#include <cudalab/check.hpp>

namespace wmma = nvcuda::wmma;

// A block is one warp, and computes 16 by 16 elements of c.
// TODO: add the bias and the ReLU. Then make it right for sizes that are not multiples of 16.
__global__ void linear_relu_kernel(const half* a, const half* b, const float* bias, float* c, int m,
                                   int k, int n) {
    int top = blockIdx.y * 16;
    int left = blockIdx.x * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_fragment;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_fragment;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, 0.0f);
    for (int start = 0; start < k; start += 16) {
        wmma::load_matrix_sync(a_fragment, a + top * k + start, k);
        wmma::load_matrix_sync(b_fragment, b + start * n + left, n);
        wmma::mma_sync(sums, a_fragment, b_fragment, sums);
    }
    wmma::store_matrix_sync(c + top * n + left, sums, n, wmma::mem_row_major);
}

void linear_relu(const half* a, const half* b, const float* bias, float* c, int m, int k, int n) {
    dim3 grid((n + 15) / 16, (m + 15) / 16);
    CUDA_CHECK_LAUNCH(linear_relu_kernel<<<grid, 32>>>(a, b, bias, c, m, k, n));
}
