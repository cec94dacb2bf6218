#include <cstdio>
#include <vector>

#define TILE 16

__global__ void multiply(const int* a, const int* b, int* c, int n) {
    __shared__ int left[TILE][TILE], right[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int col = blockIdx.x * TILE + tx, row = blockIdx.y * TILE + ty;
    int total = 0;
    for (int start = 0; start < n; start += TILE) {
        left[ty][tx] = a[row * n + start + tx];
        right[ty][tx] = b[(start + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; k++) total += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    c[row * n + col] = total;
}

int main() {
    const int n = 64;
    const size_t bytes = n * n * sizeof(int);
    std::vector<int> m(n * n);
    for (int i = 0; i < n * n; i++) m[i] = i % 7;
    int *d_m, *d_square;
    cudaMalloc(&d_m, bytes);
    cudaMalloc(&d_square, bytes);
    cudaMemcpy(d_m, m.data(), bytes, cudaMemcpyHostToDevice);
    multiply<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(d_m, d_m, d_square, n);
    cudaMemcpy(m.data(), d_square, bytes, cudaMemcpyDeviceToHost);
    long long checksum = 0;
    for (int v : m) checksum += v;
    printf("checksum %lld\n", checksum);
    cudaFree(d_m);
    cudaFree(d_square);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) printf("CUDA error: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
