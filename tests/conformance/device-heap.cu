// In-kernel malloc, memset, memcpy and free: per-thread scratch, a per-block buffer, and a request
// larger than the heap.
#include <cstdio>
#include <cstring>

__global__ void perThread(int* out) {
    int id = blockIdx.x * blockDim.x + threadIdx.x, n = 5 + id % 20;
    unsigned char *a = (unsigned char*)malloc(n), *b = (unsigned char*)malloc(2 * n);
    int sum = -1;
    if (a && b) {
        for (int i = 0; i < n; i++) a[i] = id + 3 * i;
        memset(b, id % 7, 2 * n);
        memcpy(b + 1, a, n);
        sum = 0;
        for (int i = 0; i < 2 * n; i++) sum += b[i] * (i + 1);
    }
    out[id] = sum;
    free(a);
    free(b);
}
__global__ void perBlock(int* out) {
    __shared__ int* buffer;
    int t = threadIdx.x, id = blockIdx.x * blockDim.x + t;
    if (t == 0) buffer = (int*)malloc(blockDim.x * sizeof(int));
    __syncthreads();
    if (buffer == NULL) return;
    buffer[t] = out[id];
    __syncthreads();
    out[id] = buffer[blockDim.x - 1 - t] - t;
    __syncthreads();
    if (t == 0) free(buffer);
}
__global__ void tooBig(void** slot, size_t bytes) {
    *slot = malloc(bytes);
}
__global__ void report(void** slot) {
    printf("oversize request is null: %d\n", *slot == NULL);
    free(*slot);
}
int main() {
    printf("heap limit: %s\n",
           cudaGetErrorName(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 8 << 20)));
    int h[120], *d;
    void** slot;
    cudaMalloc(&d, sizeof h);
    cudaMalloc(&slot, sizeof(void*));
    perThread<<<3, 40>>>(d);
    perBlock<<<3, 40>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    for (int v : h) hash = hash * 31 + v;
    printf("%d %d %d hash %08x\n", h[0], h[61], h[119], hash);
    tooBig<<<1, 1>>>(slot, 32 << 20);
    report<<<1, 1>>>(slot);
    cudaDeviceSynchronize();
    cudaFree(d);
    cudaFree(slot);
    return 0;
}
