#include <cstdio>

__global__ void showLayout(size_t rows, size_t rowBytes) {
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        for (size_t r = 0; r < rows; r++) {
            size_t offset = r * rowBytes;
            printf("row %llu starts at byte %llu\n", (unsigned long long)r,
                   (unsigned long long)offset);
        }
    }
}

int main() {
    const size_t rows = 4, cols = 25;
    showLayout<<<1, 32>>>(rows, cols * sizeof(float));
    cudaDeviceSynchronize();
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) printf("CUDA error: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
