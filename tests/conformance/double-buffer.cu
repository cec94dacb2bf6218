// The host refills one half of a pinned buffer while the other half, on the same page, is in use.
#include <cstdio>
__global__ void sum(const int* chunk, int* total) {
    atomicAdd(total, chunk[threadIdx.x]);
}
int main() {
    int *staging, *chunks, *total, result;
    cudaStream_t streams[2];
    cudaEvent_t copied[2];
    cudaMallocHost(&staging, 512);
    cudaMalloc(&chunks, 512);
    cudaMalloc(&total, 4);
    cudaMemset(total, 0, 4);
    for (int i : {0, 1}) {
        cudaStreamCreate(&streams[i]);
        cudaEventCreate(&copied[i]);
    }
    for (int round = 0; round < 7; ++round) {
        const int half = round % 2;
        cudaEventSynchronize(copied[half]);
        for (int i = 0; i < 64; ++i) staging[half * 64 + i] = round * i;
        cudaMemcpyAsync(chunks + half * 64, staging + half * 64, 256, cudaMemcpyHostToDevice,
                        streams[half]);
        cudaEventRecord(copied[half], streams[half]);
        sum<<<1, 64, 0, streams[half]>>>(chunks + half * 64, total);
    }
    cudaMemcpy(&result, total, 4, cudaMemcpyDeviceToHost);
    printf("%d\n", result);
    cudaFreeHost(staging);
    cudaFree(chunks);
    cudaFree(total);
}
