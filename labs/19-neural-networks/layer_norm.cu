// in and out have `rows` rows of `columns` floats. gain and bias have one float for each column.
// For each row:
//
//     mean     = (the sum of in[j]) / columns
//     variance = (the sum of (in[j] - mean)²) / columns
//     out[i]   = (in[i] - mean) / sqrt(variance + epsilon) * gain[i] + bias[i]
//
// - All four arrays are in device memory, and do not overlap. Write only to out.
// - There is at least 1 row. A row has 1 to 8192 columns. rows * columns fits an int.
// - epsilon is above 0. A row's values may all be equal.
// - Each result must be within 0.0002 of the exact result. A row's mean may also be 2000 times its
//   standard deviation, and then 0.01 is close enough.
// - You choose the launch. Share each long row among at least 32 threads, and coalesce their
//   accesses. For each row, read in, gain and bias only once, and write out once.

#include <cudalab/check.hpp>

// Names in here cannot clash with those of other files. Lab 20 links this file with others.
namespace {

// TODO: your kernel, and its helpers.

}  // namespace

void layer_norm(const float* in, const float* gain, const float* bias, float* out, int rows,
                int columns, float epsilon) {
    // TODO: launch it.
}
