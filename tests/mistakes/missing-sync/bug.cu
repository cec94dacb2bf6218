#include <cstdio>

__global__ void collatzSteps(int* steps, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int count = 0;
    for (long long v = i + 1; v != 1 && count < 1000; count++) v = v % 2 ? 3 * v + 1 : v / 2;
    steps[i] = count;
}

int main() {
    const int n = 1000;
    int* steps;
    cudaMallocManaged(&steps, n * sizeof(int));
    for (int i = 0; i < n; i++) steps[i] = 0;
    collatzSteps<<<(n + 127) / 128, 128>>>(steps, n);
    printf("27 takes %d steps\n", steps[26]);
    cudaFree(steps);
    return 0;
}
