// Lanes find their peers with match, and each group elects a leader that adds for all of them.
#include <cstdio>
__managed__ int counts[7];
__managed__ unsigned agreed[2];
__global__ void count() {
    const int key = threadIdx.x * threadIdx.x % 7;
    const unsigned peers = __match_any_sync(~0u, key);
    if (threadIdx.x % 32 == __ffs(peers) - 1) atomicAdd(&counts[key], __popc(peers));
    int all_same;
    const unsigned mask = __match_all_sync(~0u, threadIdx.x / 48 + (1ULL << 40), &all_same);
    if (threadIdx.x % 32 == 0) agreed[threadIdx.x / 32] = mask + all_same * 5;
}
int main() {
    count<<<1, 64>>>();
    cudaDeviceSynchronize();
    for (int c : counts) printf("%d ", c);
    printf("%x %x\n", agreed[0], agreed[1]);
}
