// The host's own part in a stream: copies between its buffers, timed work, and host functions.
#include <unistd.h>

#include <cstdio>

__global__ void fail() {
    for (int i = 0; i < 200; ++i) __nanosleep(1000000);
    __trap();
}

void copy_within_host(cudaStream_t stream) {
    int plain = 7, *first, *second;
    cudaMallocHost(&first, 4);
    cudaMallocHost(&second, 4);
    *first = *second = 0;
    cudaMemcpyAsync(first, &plain, 4, cudaMemcpyHostToHost, stream);
    const int copied = *first;
    cudaMemcpyAsync(second, first, 4, cudaMemcpyDefault, stream);
    printf("%d %d\n", copied, *second);
    cudaFreeHost(first);
    cudaFreeHost(second);
}

void time_host_work() {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    cudaEventSynchronize(start);
    usleep(50000);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop);
    printf("%s\n", milliseconds >= 40 ? "the host's work is counted" : "no time passed");
}

int main() {
    static cudaError_t inside = cudaSuccess;
    static int called = 0;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    copy_within_host(stream);
    time_host_work();

    cudaLaunchHostFunc(stream, [](void*) { inside = cudaStreamQuery(0); }, nullptr);
    cudaStreamSynchronize(stream);
    printf("in a host function: %s\n", cudaGetErrorName(inside));

    fail<<<1, 1>>>();
    cudaLaunchHostFunc(0, [](void*) { called = 1; }, nullptr);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("called %d\n", called);
}
