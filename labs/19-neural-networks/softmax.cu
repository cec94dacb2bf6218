// in has `rows` rows of `columns` floats. Give each row of out the softmax of that row of in:
//
//     out[i] = exp(in[i]) / (the sum of exp(in[j]) over the row)
//
// - Both arrays are in device memory, and do not overlap. Leave in as it is.
// - There is at least 1 row. A row has 1 to 8192 columns. rows * columns fits an int.
// - Values are from -10,000 to 10,000, or -INFINITY. Each row has at least one finite value.
// - Each result must be within 1e-9 + 1e-4 * (the exact result) of the exact result.
// - You choose the launch. Share each long row among at least 32 threads, and coalesce their
//   accesses. You may read the matrix three times, and write it twice.

#include <cfloat>
#include <cudalab/check.hpp>

// Names in here cannot clash with those of other files. Lab 20 links this file with others.
namespace {

// TODO: your kernel, and its helpers.

}  // namespace

void softmax(const float* in, float* out, int rows, int columns) {
    // TODO: launch it.
}
