// Once a NaN or an infinity gets into a computation, it spreads. Catch it on the way in.

#include <cassert>
#include <cmath>

__global__ void halve(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        // TODO: assert that the input is an ordinary number, neither NaN nor infinite.
        out[i] = in[i] / 2;
    }
}
