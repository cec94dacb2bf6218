// Put the n keys in ascending order, with a radix sort. Write the kernels and their launches
// yourself. You may call a library for a scan, but not for a sort. A scan of your own is quicker to
// check, since Thrust's headers can take 30 seconds to compile.
//
// The keys can be any ints, and may repeat. n is from 0 to 400 million. Both arrays are in device
// memory. `scratch` is 4 * n + 4096 unset ints, for you to use as you like. Free anything else that
// you allocate.
//
// - No thread may take more than 1000 steps in one launch, for up to 10,000 keys.
// - The whole call may make at most 48 requests to read global memory for every 32 keys. One bit in
//   each pass is too few for that, but it earns the other points, and is a good way to start.
// - The GPU must do the work, so the call may copy at most 256 bytes to the host. Managed and
//   pinned memory count as copied.

#include <cudalab/check.hpp>

void radix_sort(int* keys, int n, int* scratch) {
    // TODO
}
