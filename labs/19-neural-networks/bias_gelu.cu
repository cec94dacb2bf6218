// in and out have `rows` rows of `columns` values. bias has one for each column. For each element:
//
//     x   = in + the bias of its column
//     out = x / 2 * (1 + erf(x / sqrt(2)))
//
// Write the reference, then the comparison, and then the kernel that they are there to check.
// Both sizes are at least 1, and their product fits an int. The arrays do not overlap.

#include <cmath>
#include <cudalab/check.hpp>

// Names in here cannot clash with those of other files. Lab 20 links this file with others.
namespace {

// Your kernel goes here.

}  // namespace

// The arrays are in host memory. Each result must be right to 12 decimal places.
void bias_gelu_on_cpu(const float* in, const float* bias, double* out, int rows, int columns) {
    // TODO 1: plain loops, in double.
}

// Whether actual is at most absolute + relative * |expected| away from expected.
// expected is finite. actual may be anything, and a NaN is close to nothing.
bool is_close(double actual, double expected, double absolute, double relative) {
    // TODO 2: allow for rounding.
    return actual == expected;
}

// The arrays are in device memory. Each result must be close to the reference's, with an absolute
// and a relative tolerance of 1e-5. Share each long row among at least 32 threads.
void bias_gelu(const float* in, const float* bias, float* out, int rows, int columns) {
    // TODO 3: launch a kernel that reads each element once and writes it once, coalesced.
}
