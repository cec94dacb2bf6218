// Kernels working straight on mapped and registered host memory.
#include <cstdio>
#include <vector>
__global__ void add(int* to, const int* from) {
    to[threadIdx.x] += from[threadIdx.x];
}
void describe(const void* pointer) {
    cudaPointerAttributes found;
    cudaPointerGetAttributes(&found, pointer);
    printf("type %d\n", found.type);
}
int main() {
    std::vector<int> own(64, 7);
    int *mapped, *mapped_alias, *own_alias, *device, *managed;
    cudaHostAlloc(&mapped, 256, cudaHostAllocMapped);
    cudaMalloc(&device, 4);
    cudaMallocManaged(&managed, 4);
    for (int i = 0; i < 64; ++i) mapped[i] = i;
    describe(own.data());
    cudaHostRegister(own.data(), 256, cudaHostRegisterMapped);
    for (const int* pointer : {own.data(), mapped, device, managed}) describe(pointer);
    cudaHostGetDevicePointer(&mapped_alias, mapped, 0);
    cudaHostGetDevicePointer(&own_alias, own.data(), 0);
    add<<<1, 64>>>(own_alias, mapped_alias);
    add<<<1, 64>>>(mapped_alias, own_alias);
    cudaDeviceSynchronize();
    printf("%d %d\n", own[63], mapped[63]);
    cudaHostUnregister(own.data());
    cudaFreeHost(mapped);
    cudaFree(device);
    cudaFree(managed);
}
