#include <cstdio>

__global__ void hello() {
    // Every thread runs this one call, so there is no loop. The block belongs in the line
    // because thread numbers repeat from block to block.
    printf("Hello from thread %u of block %u\n", threadIdx.x, blockIdx.x);
}
