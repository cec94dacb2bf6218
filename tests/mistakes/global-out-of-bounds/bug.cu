#include <cstdio>

__global__ void dailyChange(const float* price, float* change, int days) {
    int d = blockIdx.x * blockDim.x + threadIdx.x;
    if (d < days) {
        change[d] = price[d + 1] - price[d];
    }
}

int main() {
    const int days = 365;
    float price[days], change[days];
    for (int d = 0; d < days; d++) price[d] = 100.0f + 0.5f * d;
    float *d_price, *d_change;
    cudaMalloc(&d_price, sizeof(price));
    cudaMalloc(&d_change, sizeof(change));
    cudaMemcpy(d_price, price, sizeof(price), cudaMemcpyHostToDevice);
    dailyChange<<<(days + 127) / 128, 128>>>(d_price, d_change, days);
    cudaMemcpy(change, d_change, sizeof(change), cudaMemcpyDeviceToHost);
    printf("first %.1f last %.1f\n", change[0], change[days - 1]);
    cudaFree(d_price);
    cudaFree(d_change);
    return 0;
}
