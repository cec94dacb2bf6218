// A chunked pipeline on three streams with pinned async copies, joined by events and
// cudaStreamWaitEvent.
#include <cstdio>
#include <cstdlib>
static void check(cudaError_t e) {
    if (e != cudaSuccess) {
        printf("failed: %s\n", cudaGetErrorName(e));
        exit(1);
    }
}

__global__ void transform(int* x, int n, int chunk) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] = x[i] * 3 + chunk;
}
__global__ void addChunks(const int* x, int* sum, int n, int chunks) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    for (int c = 0; c < chunks; c++) sum[i] += x[c * n + i];
}
int main() {
    const int S = 3, CHUNKS = 6, N = 1000, BYTES = N * sizeof(int);
    int *h, *hsum, *d, *dsum;
    check(cudaMallocHost(&h, CHUNKS * BYTES));
    check(cudaMallocHost(&hsum, BYTES));
    check(cudaMalloc(&d, CHUNKS * BYTES));
    check(cudaMalloc(&dsum, BYTES));
    for (int i = 0; i < CHUNKS * N; i++) h[i] = i % 251;
    cudaStream_t s[S], join;
    cudaEvent_t ready[CHUNKS], start, stop;
    for (auto& x : s) check(cudaStreamCreate(&x));
    check(cudaStreamCreateWithFlags(&join, cudaStreamNonBlocking));
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    check(cudaEventRecord(start, join));
    check(cudaMemsetAsync(dsum, 0, BYTES, join));
    for (int c = 0; c < CHUNKS; c++) {
        check(cudaEventCreateWithFlags(&ready[c], cudaEventDisableTiming));
        check(cudaMemcpyAsync(d + c * N, h + c * N, BYTES, cudaMemcpyHostToDevice, s[c % S]));
        transform<<<4, 256, 0, s[c % S]>>>(d + c * N, N, c);
        check(cudaEventRecord(ready[c], s[c % S]));
        check(cudaMemcpyAsync(h + c * N, d + c * N, BYTES, cudaMemcpyDeviceToHost, s[c % S]));
        check(cudaStreamWaitEvent(join, ready[c], 0));
    }
    addChunks<<<4, 256, 0, join>>>(d, dsum, N, CHUNKS);
    check(cudaMemcpyAsync(hsum, dsum, BYTES, cudaMemcpyDeviceToHost, join));
    check(cudaEventRecord(stop, join));
    check(cudaEventSynchronize(stop));
    float ms = -1;
    check(cudaEventElapsedTime(&ms, start, stop));
    printf("sums %d %d %d, elapsed is non-negative %d, query %s\n", hsum[0], hsum[500], hsum[999],
           ms >= 0, cudaGetErrorName(cudaEventQuery(stop)));
    for (auto x : s) {
        check(cudaStreamSynchronize(x));
        check(cudaStreamQuery(x));
        check(cudaStreamDestroy(x));
    }
    unsigned hash = 0;
    for (int i = 0; i < CHUNKS * N; i++) hash = hash * 31 + h[i] + hsum[i % N];
    printf("hash %08x\n", hash);
    for (auto e : ready) check(cudaEventDestroy(e));
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(stop));
    check(cudaStreamDestroy(join));
    check(cudaFree(d));
    check(cudaFree(dsum));
    check(cudaFreeHost(h));
    check(cudaFreeHost(hsum));
    return 0;
}
