// An open-addressing table with 64-bit keys, filled by compare-and-swap and then searched.
#include <cstdio>
using Key = unsigned long long;
__device__ Key keys[257];
__device__ unsigned counts[257];
__managed__ unsigned found[3];
__device__ int slot_of(Key key, bool insert) {
    for (int slot = key % 257;; slot = (slot + 1) % 257) {
        const Key seen = insert ? atomicCAS(&keys[slot], 0, key) : keys[slot];
        if (seen == key || seen == 0) return slot;
    }
}
__global__ void insert() {
    const Key i = blockIdx.x * 100 + threadIdx.x;
    atomicInc(&counts[slot_of((i * i % 211 + 1) << 33, true)], ~0u);
}
__global__ void search() {
    found[threadIdx.x] = counts[slot_of(Key{threadIdx.x * 2 + 1} << 33, false)];
}
int main() {
    insert<<<6, 100>>>();
    search<<<1, 3>>>();
    cudaDeviceSynchronize();
    printf("%u %u %u\n", found[0], found[1], found[2]);
}
