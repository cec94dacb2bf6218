#include <cstdio>

__global__ void cubes(int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = i * i * i;
}

int main() {
    const int n = 10;
    int* result;
    cudaMalloc(&result, n * sizeof(int));
    cubes<<<1, 32>>>(result, n);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++) {
        printf("%d cubed is %d\n", i, result[i]);
    }
    cudaFree(result);
    return 0;
}
