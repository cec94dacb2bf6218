// A thousand lines hide the one that you wanted to see.

#include <cstdio>

// chosen may be any number. If data has no such element, nothing should be printed.
__global__ void inspect(const int* data, int n, int chosen) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: print only in the thread that has element number `chosen`.
    if (i < n) {
        printf("block %u, thread %u: data[%d] = %d\n", blockIdx.x, threadIdx.x, i, data[i]);
    }
}
