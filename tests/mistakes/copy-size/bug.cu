#include <cstdio>
#include <vector>

__global__ void addInterest(double* balance, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) balance[i] *= 1.25;
}

int main() {
    const int n = 1000;
    std::vector<double> balance(n, 80.0);
    double* d_balance;
    cudaMalloc(&d_balance, n);
    cudaMemcpy(d_balance, balance.data(), n * sizeof(double), cudaMemcpyHostToDevice);
    addInterest<<<(n + 255) / 256, 256>>>(d_balance, n);
    cudaMemcpy(balance.data(), d_balance, n * sizeof(double), cudaMemcpyDeviceToHost);
    printf("%.2f %.2f\n", balance.front(), balance.back());
    cudaFree(d_balance);
    return 0;
}
