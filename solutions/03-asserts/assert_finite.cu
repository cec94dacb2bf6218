#include <cassert>
#include <cmath>

__global__ void halve(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        // Comparing with NAN cannot work, since NaN is unequal even to itself. This one function
        // is false for NaN and for both infinities, and true for every other float.
        assert(isfinite(in[i]));
        out[i] = in[i] / 2;
    }
}
