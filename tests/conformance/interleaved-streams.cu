// Two streams write alternate elements, and the default stream orders what comes before and after.
#include <cstdio>
__device__ int cells[128];
__global__ void add(int first, int step, int amount) {
    cells[first + step * threadIdx.x] += amount;
}
int main() {
    cudaStream_t even, odd;
    cudaStreamCreate(&even);
    cudaStreamCreate(&odd);
    add<<<1, 128>>>(0, 1, 1);
    add<<<1, 64, 0, even>>>(0, 2, 10);
    add<<<1, 64, 0, odd>>>(1, 2, 20);
    add<<<1, 128>>>(0, 1, 100);
    add<<<1, 1, 0, cudaStreamPerThread>>>(127, 1, 1000);
    int back[2];
    cudaMemcpyFromSymbol(back, cells, sizeof back, 126 * sizeof(int));
    printf("%d %d\n", back[0], back[1]);
}
