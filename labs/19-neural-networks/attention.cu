// Causal attention with several heads. A row of each array holds head_size floats of head 0, then
// those of head 1, and so on. k and v have `keys` rows, one for each position in a text. q and out
// have `queries` rows, for the last positions: row i is at position keys - queries + i.
//
// For each row of q and each head, using only that head's part of every row:
//
//     score[j] = (the row of q) · (row j of k) / sqrt(head_size)
//     weight   = softmax(score)
//     out      = the sum of weight[j] * (row j of v)
//
// where j goes from 0 up to and including the query's own position.
//
// - All four arrays are in device memory, and do not overlap. Write only to out.
// - 1 <= queries <= keys <= 4096. There are 1 to 64 heads, and head_size is from 1 to 128.
// - Scores can be from -1000 to 1000. For v from -1 to 1, results must be right to within 0.0002.
// - You choose the launches, with at least a thread for each head of each query. You may allocate
//   device memory, if you free it.

#include <cfloat>
#include <cudalab/check.hpp>

// Names in here cannot clash with those of other files. Lab 20 links this file with others.
namespace {

// TODO: your kernels, and their helpers.

}  // namespace

void attention(const float* q, const float* k, const float* v, float* out, int queries, int keys,
               int heads, int head_size) {
    // TODO: launch them.
}
