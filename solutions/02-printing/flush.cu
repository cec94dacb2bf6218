#include <cstdio>

__global__ void announce() {
    printf("thread %u\n", threadIdx.x);
}

void run_announcements(int threads) {
    printf("before\n");
    announce<<<1, threads>>>();
    // The launch only queued the kernel. This waits until it has finished, and then moves its
    // lines from the buffer on the GPU to the host's stdout.
    cudaDeviceSynchronize();
    printf("after\n");
}
