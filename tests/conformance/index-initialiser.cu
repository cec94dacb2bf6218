// Initialising from blockIdx and assigning from it are the same; all zeros means the kernel never
// ran.
#include <cstdio>
__global__ void record(int* out) {
    int initialised = blockIdx.x;
    int assigned;
    assigned = blockIdx.x;
    if (threadIdx.x == 0) out[blockIdx.x] = initialised * 10 + assigned;
}
int main() {
    int *d, h[4];
    cudaMalloc(&d, sizeof h);
    for (int threads : {32, 2048}) {
        cudaMemset(d, 0, sizeof h);
        record<<<4, threads>>>(d);
        cudaError_t copy = cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
        printf("%4d threads: %d %d %d %d, copy=%s, last=%s\n", threads, h[0], h[1], h[2], h[3],
               cudaGetErrorName(copy), cudaGetErrorName(cudaGetLastError()));
    }
    cudaFree(d);
}
