#include <cassert>

__device__ void check(int value) {
    // error assert-failed: Thread (1, 1) of block 0 failed the assert `value < 5`
    assert(value < 5);
}

__global__ void stop() {
    if (threadIdx.x + threadIdx.y == 0) __trap();  // error trap: Thread (0, 0) of block 0
    check(threadIdx.y * 4 + threadIdx.x);
}

int main() {
    stop<<<1, dim3(4, 2)>>>();
    assert(cudaGetLastError() == cudaSuccess);
    assert(cudaDeviceSynchronize() != cudaSuccess);
}
