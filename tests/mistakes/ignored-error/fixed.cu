#include <cstdio>

__global__ void heatEdge(float* volume, int count) {
    int x = threadIdx.x;
    if (x < count) volume[x] = 300.0f;
}

int main() {
    const size_t side = 64;
    const size_t bytes = side * side * side * sizeof(float);
    float* d_volume = nullptr;
    if (cudaMalloc(&d_volume, bytes) != cudaSuccess) {
        printf("could not allocate %zu bytes\n", bytes);
        return 1;
    }
    heatEdge<<<1, 64>>>(d_volume, 64);
    float corner = 0.0f;
    cudaMemcpy(&corner, d_volume, sizeof(float), cudaMemcpyDeviceToHost);
    printf("corner is at %.0f K\n", corner);
    cudaFree(d_volume);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) printf("CUDA error: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
