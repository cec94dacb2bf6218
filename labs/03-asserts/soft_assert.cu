// A failed assert leaves the GPU unusable until the program ends. A soft assert only tells the
// host, which can then carry on. The tests use your macro in kernels of their own, like this:
//
//     __global__ void roots(const float* in, float* out, int* flag) {
//         SOFT_ASSERT(in[threadIdx.x] >= 0, flag);
//         out[threadIdx.x] = sqrtf(in[threadIdx.x]);
//     }
//
// *flag starts as 0. The macro must behave as one statement, wherever a statement can go.

#include <cassert>

// TODO: if the condition is false, set *flag to 1 and return from the kernel.
#define SOFT_ASSERT(condition, flag) assert(condition)
