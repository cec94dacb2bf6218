#include <cmath>
#include <cudalab/check.hpp>

namespace {

constexpr int threads = 256;

// Every constant ends in f. One without it would turn the arithmetic into double.
__device__ float gelu(float x) {
    return 0.5f * x * (1.0f + erff(x * 0.70710678f));
}

// With a block for each row, a thread knows its column without a division.
__global__ void bias_gelu_rows(const float* __restrict__ in, const float* __restrict__ bias,
                               float* __restrict__ out, int columns) {
    int start = blockIdx.x * columns;
#pragma unroll 4
    for (int column = threadIdx.x; column < columns; column += threads) {
        // The sum goes straight from a register into gelu, and is never stored.
        out[start + column] = gelu(in[start + column] + bias[column]);
    }
}

}  // namespace

// A reference should be plainly right, so it follows the formula and shares no code with the
// kernel.
void bias_gelu_on_cpu(const float* in, const float* bias, double* out, int rows, int columns) {
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            // Convert first: the sum of two floats is rounded to a float.
            double x = double{in[row * columns + column]} + bias[column];
            out[row * columns + column] = x / 2 * (1 + std::erf(x / std::sqrt(2.0)));
        }
    }
}

// Every comparison with a NaN is false. So ask whether it is close, and not whether it is far.
bool is_close(double actual, double expected, double absolute, double relative) {
    return std::abs(actual - expected) <= absolute + relative * std::abs(expected);
}

void bias_gelu(const float* in, const float* bias, float* out, int rows, int columns) {
    CUDA_CHECK_LAUNCH(bias_gelu_rows<<<rows, threads>>>(in, bias, out, columns));
}
