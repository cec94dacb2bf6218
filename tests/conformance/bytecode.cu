// A switch with many cases and a table of function pointers, taken differently by each thread.
#include <cstdio>
__device__ int twice(int x) {
    return 2 * x;
}
__device__ int flip(int x) {
    return ~x;
}
__device__ int gcd(int a, int b) {
    return b == 0 ? a : gcd(b, a % b);
}
__device__ int (*helpers[2])(int) = {twice, flip};
__constant__ unsigned char code[12] = {3, 1, 4, 7, 5, 9, 2, 6, 0, 8, 3, 5};
__managed__ int results[48];
__global__ void interpret() {
    int x = threadIdx.x;
    for (int step = 0; step < 12; ++step) {
        switch ((code[step] + threadIdx.x) % 10) {
            case 0: x += 7; break;
            case 1: x *= 3;
            case 2: x -= step; break;
            case 3: x = helpers[x & 1](x); break;
            case 4: x = gcd(abs(x) + 1, 360); break;
            case 5: continue;
            case 6: x ^= 0x55; break;
            case 7: x >>= 1; break;
            case 8: x = -x; break;
            default: x %= 101;
        }
        ++x;
    }
    results[threadIdx.x] = x;
}
int main() {
    interpret<<<1, 48>>>();
    cudaDeviceSynchronize();
    for (int r : results) printf("%d ", r);
    printf("\n");
}
