// A million threads, of which the last few overrun, after many launches and much output.
#include <cstdio>

__global__ void fill(int* data) {
    data[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

int main() {
    const int n = 1000000;
    int* data;
    cudaMalloc(&data, n * sizeof(int));
    for (int round = 0; round < 300; ++round) fill<<<2, 32>>>(data);
    fill<<<(n + 255) / 256, 256>>>(data);
    cudaFree(data);
    for (int line = 0; line < 200000; ++line) printf("line %d\n", line);
}
