// A negative number has no square root. sqrtf quietly gives NaN, "not a number", which then
// spoils every result that is computed from it.

#include <cassert>
#include <cmath>

__global__ void roots(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        // TODO: stop the kernel with an assert if this thread's input is negative.
        out[i] = sqrtf(in[i]);
    }
}
