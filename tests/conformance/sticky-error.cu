// A fault in a kernel shows at the next synchronisation and then in every later call.
#include <cstdio>
#define SHOW(call) printf("%-28s %s\n", #call, cudaGetErrorName(call))
__global__ void store(int* out) {
    *out = 1;
}
int main() {
    int* d;
    store<<<1, 1>>>(nullptr);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaMalloc(&d, 4));
    SHOW(cudaGetLastError());
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaDeviceReset());
    SHOW(cudaMalloc(&d, 4));
}
