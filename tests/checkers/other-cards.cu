// Code that is right or wrong depending on the card.
#include <cuda_pipeline.h>

#include <cassert>

__device__ unsigned arrived, lock, total;

__global__ void barrier(unsigned goal) {
    atomicAdd(&arrived, 1);
    // error unsupported: the simulated card is full
    while (*(volatile unsigned*)&arrived < goal) {
    }
}

__global__ void barrier_that_fits(unsigned goal) {
    atomicAdd(&arrived, 1);
    while (*(volatile unsigned*)&arrived < goal) {
    }
}

__global__ void take_turns() {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence();
    for (int i = 0; i < 100; ++i) atomicAdd(&total, 1);
    __threadfence();
    atomicExch(&lock, 0);
}

__global__ void copy_and_forget() {
    __shared__ unsigned copy;
    __pipeline_memcpy_async(&copy, &total, sizeof copy);
    __pipeline_commit();
    arrived = copy;
}

int main() {
    barrier_that_fits<<<64, 1>>>(64);
    barrier<<<65, 1>>>(64 + 65);
    take_turns<<<100, 1>>>();
    copy_and_forget<<<1, 1>>>();  // error unsupported: memcpy_async

    const auto size = cudaFuncAttributeMaxDynamicSharedMemorySize;
    assert(cudaFuncSetAttribute(barrier, size, 64 << 10) == cudaSuccess);
    cudaFuncSetAttribute(barrier, size, 1 << 20);   // warning failed-call: no card
    cudaFuncSetAttribute(barrier, size, 96 << 10);  // error unsupported: needs a newer card
}
