#include <cstdio>

__global__ void rotateLeft(int* values, int n) {
    extern __shared__ int ring[];
    int t = threadIdx.x;
    ring[t] = values[t];
    __syncthreads();
    values[t] = ring[(t + 1) % n];
}

int main() {
    const int n = 512;
    int values[n];
    for (int i = 0; i < n; i++) values[i] = 10 * i;
    int* d_values;
    cudaMalloc(&d_values, sizeof(values));
    cudaMemcpy(d_values, values, sizeof(values), cudaMemcpyHostToDevice);
    rotateLeft<<<1, n, n * sizeof(int)>>>(d_values, n);
    cudaMemcpy(values, d_values, sizeof(values), cudaMemcpyDeviceToHost);
    printf("%d %d ... %d\n", values[0], values[1], values[n - 1]);
    cudaFree(d_values);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) printf("CUDA error: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
