#include <cassert>
#include <cstdio>

__device__ int lookup(const int* table, int size, int index) {
    assert(index >= 0 && index < size);
    return table[index];
}

__global__ void monthLengths(const int* days, int* months, int n) {
    int i = threadIdx.x;
    if (i < n) months[i] = lookup(days, 12, months[i]);
}

int main() {
    int days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int months[4] = {2, 6, 9, 12};
    int *d_days, *d_months;
    cudaMalloc(&d_days, sizeof(days));
    cudaMalloc(&d_months, sizeof(months));
    cudaMemcpy(d_days, days, sizeof(days), cudaMemcpyHostToDevice);
    cudaMemcpy(d_months, months, sizeof(months), cudaMemcpyHostToDevice);
    monthLengths<<<1, 32>>>(d_days, d_months, 4);
    cudaMemcpy(months, d_months, sizeof(months), cudaMemcpyDeviceToHost);
    for (int m : months) printf("%d\n", m);
    cudaFree(d_days);
    cudaFree(d_months);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) printf("CUDA error: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
