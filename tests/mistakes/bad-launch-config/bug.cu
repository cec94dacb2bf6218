#include <cstdio>
#include <vector>

__global__ void toFahrenheit(float* temp, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) temp[i] = temp[i] * 1.8f + 32.0f;
}

int main() {
    const int n = 2000;
    std::vector<float> temp(n, 100.0f);
    float* d_temp;
    cudaMalloc(&d_temp, n * sizeof(float));
    cudaMemcpy(d_temp, temp.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    toFahrenheit<<<1, n>>>(d_temp, n);
    cudaMemcpy(temp.data(), d_temp, n * sizeof(float), cudaMemcpyDeviceToHost);
    printf("water boils at %.1f\n", temp[n - 1]);
    cudaFree(d_temp);
    return 0;
}
