// In host code, the name of a device variable is not its address.
#include <cassert>
#include <cstdlib>

__device__ int table[4];
__device__ int counter;

__global__ void set(int* values) {
    values[1] = 1;  // error symbol-misuse: the address that table has in host code
}

int main() {
    int host[4] = {};
    int mode = -1;
    int* address;
    int* allocated;
    cudaMalloc(&allocated, 4);
    assert(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, 0) == cudaSuccess && mode == 0);
    cudaGetSymbolAddress(reinterpret_cast<void**>(&address), table);
    cudaMemcpy(address, host, 16, cudaMemcpyHostToDevice);
    set<<<1, 1>>>(address);

    host[0] = counter;  // error symbol-misuse: cannot be directly read
    // error symbol-misuse: the device variable table
    cudaMemcpy(table, host, 16, cudaMemcpyHostToDevice);
    // error copy-direction: without an &
    cudaMemcpy(&allocated, host, 4, cudaMemcpyHostToDevice);
    set<<<1, 1>>>(table);
    free(allocated);  // error invalid-free: gave allocated to free or delete
}
