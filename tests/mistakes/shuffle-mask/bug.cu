#include <cstdio>

__global__ void coldest(const int* temps, int n, int* answer) {
    int lane = threadIdx.x;
    if (lane >= n) return;
    int low = temps[lane];
    for (int step = 16; step > 0; step /= 2) {
        low = min(low, __shfl_down_sync(0xffffffff, low, step));
    }
    if (lane == 0) *answer = low;
}

int main() {
    const int n = 20;
    int temps[n], answer = 0;
    for (int i = 0; i < n; i++) temps[i] = 30 - i;
    int *d_temps, *d_answer;
    cudaMalloc(&d_temps, sizeof(temps));
    cudaMalloc(&d_answer, sizeof(int));
    cudaMemcpy(d_temps, temps, sizeof(temps), cudaMemcpyHostToDevice);
    coldest<<<1, 32>>>(d_temps, n, d_answer);
    cudaMemcpy(&answer, d_answer, sizeof(int), cudaMemcpyDeviceToHost);
    printf("coldest %d\n", answer);
    cudaFree(d_temps);
    cudaFree(d_answer);
    return 0;
}
