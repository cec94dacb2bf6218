#include <cstdio>

__global__ void multiples(int* out, int n, int factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = i * factor;
}

int main() {
    const int n = 1024;
    int* d_out = nullptr;
    for (int factor = 1; factor <= 6; factor++) {
        cudaMalloc(&d_out, n * sizeof(int));
        multiples<<<n / 256, 256>>>(d_out, n, factor);
        int last = 0;
        cudaMemcpy(&last, d_out + n - 1, sizeof(int), cudaMemcpyDeviceToHost);
        printf("factor %d ends at %d\n", factor, last);
        cudaFree(d_out);
    }
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) printf("CUDA error: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
