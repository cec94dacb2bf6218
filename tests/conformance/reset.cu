// What cudaDeviceReset restores, releases and keeps.
#include <cstdio>
#include <cstdlib>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

__device__ int counter = 5;
__device__ int zeroed;
__constant__ int step = 1;

__global__ void bump() {
    counter += step;
    zeroed = 3;
    free(malloc(4));
}

void show_state() {
    int values[3];
    size_t heap, stack;
    cudaMemcpyFromSymbol(&values[0], counter, 4);
    cudaMemcpyFromSymbol(&values[1], zeroed, 4);
    cudaMemcpyFromSymbol(&values[2], step, 4);
    cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
    cudaDeviceGetLimit(&stack, cudaLimitStackSize);
    printf("%d %d %d, heap %zu, stack %zu\n", values[0], values[1], values[2], heap, stack);
}

int main() {
    const int two = 2;
    void* host = aligned_alloc(4096, 1 << 20);
    void *pooled, *plain;
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
    cudaDeviceSetLimit(cudaLimitStackSize, 2001);
    cudaHostRegister(host, 1 << 20, cudaHostRegisterDefault);
    cudaMallocAsync(&pooled, 64, 0);
    cudaMemcpyToSymbol(step, &two, 4);
    bump<<<1, 1>>>();
    show_state();

    SHOW(cudaDeviceReset());
    show_state();
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    SHOW(cudaMalloc(&plain, 1024));
    SHOW(cudaMemset(pooled, 0, 64));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaFree(plain));
    SHOW(cudaFree(pooled));
    free(host);
}
