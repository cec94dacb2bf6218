#include <cstdio>

__global__ void partialSums(const float* rain, float* sums, int n) {
    __shared__ float slot[64];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    slot[t] = i < n ? rain[i] : 0.0f;
    __syncthreads();
    for (int reach = 32; reach >= 1; reach >>= 1) {
        if (t < reach) slot[t] += slot[t + reach];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = slot[0];
}

int main() {
    const int n = 150, blocks = (n + 63) / 64;
    float rain[n], sums[blocks];
    for (int i = 0; i < n; i++) rain[i] = 2.0f;
    float *d_rain, *d_sums;
    cudaMalloc(&d_rain, sizeof(rain));
    cudaMalloc(&d_sums, sizeof(sums));
    cudaMemcpy(d_rain, rain, sizeof(rain), cudaMemcpyHostToDevice);
    partialSums<<<blocks, 64>>>(d_rain, d_sums, n);
    cudaMemcpy(sums, d_sums, sizeof(sums), cudaMemcpyDeviceToHost);
    printf("%.1f mm\n", sums[0] + sums[1] + sums[2]);
    cudaFree(d_rain);
    cudaFree(d_sums);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) printf("CUDA error: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
