#include <cstdio>

__global__ void addOffset(int* data, int n, int offset) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] += offset;
}

int main() {
    const int n = 32768;
    const size_t bytes = n * sizeof(int);
    int *data, *d_data;
    cudaMallocHost(&data, bytes);
    cudaMalloc(&d_data, bytes);
    for (int i = 0; i < n; i++) data[i] = i;
    cudaStream_t transfer, compute;
    cudaStreamCreate(&transfer);
    cudaStreamCreate(&compute);
    cudaMemcpyAsync(d_data, data, bytes, cudaMemcpyHostToDevice, transfer);
    addOffset<<<n / 256, 256, 0, compute>>>(d_data, n, 7);
    cudaDeviceSynchronize();
    cudaMemcpy(data, d_data, bytes, cudaMemcpyDeviceToHost);
    printf("%d %d\n", data[0], data[n - 1]);
    cudaStreamDestroy(transfer);
    cudaStreamDestroy(compute);
    cudaFree(d_data);
    cudaFreeHost(data);
    return 0;
}
