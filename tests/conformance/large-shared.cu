// More than 48 KiB of dynamic shared memory works once the kernel has opted in.
#include <cstdio>
__managed__ int total;
__global__ void __launch_bounds__(128) use(int count) {
    extern __shared__ int cells[];
    for (int i = threadIdx.x; i < count; i += blockDim.x) cells[i] = i;
    __syncthreads();
    atomicAdd(&total, cells[count - 1 - threadIdx.x]);
}
int main() {
    use<<<1, 128, 60000>>>(15000);
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
    cudaFuncSetAttribute(use, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
    use<<<1, 256, 60000>>>(15000);
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
    use<<<1, 128, 60000>>>(15000);
    cudaDeviceSynchronize();
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, use);
    int grid, block;
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, use);
    printf("%d %d %d %d\n", total, attributes.maxThreadsPerBlock,
           attributes.maxDynamicSharedSizeBytes, block);
}
