// Evaluate one polynomial at many points. The kernel is finished, but its table is never filled.

#include <cudalab/check.hpp>

constexpr int MOST_TERMS = 8;

__constant__ int coefficients[MOST_TERMS];

// With coefficients 2, 5 and 7, y is 2x² + 5x + 7. At each turn of the loop, every thread wants
// the same coefficient, which is what constant memory is good at.
__global__ void evaluate(const int* x, int* y, int n, int terms) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int sum = 0;
        for (int term = 0; term < terms; ++term) {
            sum = sum * x[i] + coefficients[term];
        }
        y[i] = sum;
    }
}

// polynomial is a host array of exactly `terms` coefficients, from 1 to MOST_TERMS of them. It can
// differ from call to call. x and y are on the GPU, and n is at least 1.
void evaluate_polynomial(const int* polynomial, int terms, const int* x, int* y, int n) {
    // TODO: put the polynomial in the table in constant memory.

    CUDA_CHECK_LAUNCH(evaluate<<<(n + 255) / 256, 256>>>(x, y, n, terms));
}
