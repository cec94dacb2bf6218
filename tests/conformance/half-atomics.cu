// Atomic addition on halves, in amounts that add up exactly in any order.
#include <cuda_fp16.h>
#include <cstdio>
__device__ __half singles[2];
__device__ __half2 pair;
__global__ void add() {
    atomicAdd(&singles[threadIdx.x % 2], __float2half(0.5f + threadIdx.x % 2));
    atomicAdd(&pair, __floats2half2_rn(1, -2));
}
__global__ void show() {
    printf("%g %g %g %g\n", __half2float(singles[0]), __half2float(singles[1]), __low2float(pair),
           __high2float(pair));
}
int main() {
    add<<<3, 50>>>();
    show<<<1, 1>>>();
    cudaDeviceSynchronize();
}
