#include "soft_assert.cu"

// The condition has a side effect, and an operator that binds more loosely than !.
__global__ void double_positives(const int* in, int* out, int* evaluations, int* flag) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    SOFT_ASSERT(++evaluations[i] < 0 || in[i] > 0, flag);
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
