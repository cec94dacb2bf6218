#include <cassert>
#include <cmath>

__global__ void roots(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        // An assert states what must be true, not what would be wrong. Zero is a valid input.
        // It sits inside the guard because spare threads have no element to check.
        assert(in[i] >= 0.0f);
        out[i] = sqrtf(in[i]);
    }
}
