// Shuffles in narrow segments, on doubles, and from the two arms of a branch.
#include <cstdio>
__managed__ double out[32];
__global__ void work() {
    const int lane = threadIdx.x;
    double value = lane * 1.5;
    for (int step = 1; step < 8; step *= 2) {
        const double before = __shfl_up_sync(~0u, value, step, 8);
        if (lane % 8 >= step) value += before;
    }
    if (lane < 12)
        value += __shfl_sync(0x00000fff, value, 11);
    else
        value -= __shfl_sync(0xfffff000, value, 12);
    if (lane % 2)
        value = __shfl_xor_sync(~0u, value, 1) * 2;
    else
        value = __shfl_xor_sync(~0u, value, 1) + 1;
    out[lane] = value + __shfl_sync(~0u, lane, -1, 4);
}
int main() {
    work<<<1, 32>>>();
    cudaDeviceSynchronize();
    for (double v : out) printf("%g ", v);
    printf("\n");
}
