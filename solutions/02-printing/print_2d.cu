#include <cstdio>

__global__ void print_patch(size_t left, size_t top) {
    size_t x = left + threadIdx.x;
    size_t y = top + threadIdx.y;
    // A size_t takes 8 bytes and %d reads 4, so the second %d printed the upper half of x.
    // A kernel's printf has no %zu. This pairing is right on every platform.
    printf("x=%llu y=%llu\n", (unsigned long long)x, (unsigned long long)y);
}
