// The output should be "before", then one line from each thread, then "after".

#include <cstdio>

__global__ void announce() {
    printf("thread %u\n", threadIdx.x);
}

void run_announcements(int threads) {
    // TODO: make the kernel's lines appear between these two.
    printf("before\n");
    announce<<<1, threads>>>();
    printf("after\n");
}
