#include "soft_assert.cu"

// Both arguments need their brackets. The condition has a side effect, and when it is true it is
// not 1.
__global__ void double_positives(const int* in, int* out, int* evaluations, int* flag) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    SOFT_ASSERT(++evaluations[i] < 0 ? 0 : max(in[i], 0), flag + 0);
    out[i] = 2 * in[i];
}

#ifdef IF_ELSE
__global__ void check_even_places(const int* in, int* out, int* flag) {
    int i = threadIdx.x;
    if (i % 2 == 0)
        SOFT_ASSERT(in[i] > 0, flag);
    else
        out[i] = in[i];
}
#endif
