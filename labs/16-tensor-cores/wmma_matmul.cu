// c = a × b on tensor cores, with sums in float. a has m rows of k halves, b has k rows of n, and c
// has m rows of n floats. All three are row-major, and come from cudaMalloc. m, k and n are any
// multiples of 16, from 16 to 32,768. No thread may write more than 256 elements of c.
//
// Any such answer earns 6 points. For the other 4, move no more bytes of global memory than blocks
// would that each compute 64 by 64 elements of c, and fetch what they need once.

#include <mma.h>

#include <cudalab/check.hpp>

namespace wmma = nvcuda::wmma;

// TODO: write a kernel, and launch it.
void matmul(const half* a, const half* b, float* c, int m, int k, int n) {}
