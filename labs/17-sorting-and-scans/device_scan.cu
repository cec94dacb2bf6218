// An exclusive scan of a whole array: sums[i] is the sum of values[0] to values[i - 1], and sums[0]
// is 0. Write the kernels and their launches yourself, without CUB or Thrust.
//
// All three arrays are in device memory. n is from 0 to a billion. `sums` starts unset. `scratch`
// is n + 1024 unset floats, for you to use as you like. Free anything else that you allocate.
//
// - A block may work on at most 1024 values, at any level. That lets a test of a million values
//   show whether you can scan any number.
// - No thread may take more than 200 steps in one launch, as in lab 10.
// - The whole call may make at most 6 additions or subtractions of floats for each value.
// - The GPU must do the work, so the call may copy at most 256 bytes to the host. Managed and
//   pinned memory count as copied.

#include <cudalab/check.hpp>

void exclusive_scan(const float* values, int n, float* sums, float* scratch) {
    // TODO
}
