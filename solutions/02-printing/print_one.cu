#include <cstdio>

__global__ void inspect(const int* data, int n, int chosen) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // Only the global index picks out one thread in the whole grid. The bounds guard stays,
    // because a debugging line that reads past the end is a new bug on top of the old one.
    if (i < n && i == chosen) {
        printf("block %u, thread %u: data[%d] = %d\n", blockIdx.x, threadIdx.x, i, data[i]);
    }
}
