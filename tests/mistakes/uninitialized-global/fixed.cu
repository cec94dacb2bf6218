#include <cstdio>

__device__ bool isPrime(int v) {
    for (int d = 2; d * d <= v; d++)
        if (v % d == 0) return false;
    return v >= 2;
}

__global__ void countPrimes(int limit, unsigned* count) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v < limit && isPrime(v)) atomicAdd(count, 1u);
}

int main() {
    const int limit = 2000;
    unsigned count = 0, *d_count;
    cudaMalloc(&d_count, sizeof(unsigned));
    cudaMemset(d_count, 0, sizeof(unsigned));
    countPrimes<<<(limit + 255) / 256, 256>>>(limit, d_count);
    cudaMemcpy(&count, d_count, sizeof(unsigned), cudaMemcpyDeviceToHost);
    printf("%u primes below %d\n", count, limit);
    cudaFree(d_count);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) printf("CUDA error: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
