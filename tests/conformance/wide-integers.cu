// 128-bit arithmetic, which nvcc builds from 64-bit pieces.
#include <cstdio>
__global__ void work(unsigned long long seed) {
    unsigned __int128 value = seed;
    for (int i = 0; i < 4; ++i) {
        value = value * value + (value >> 70) - seed;
        const __int128 quotient = static_cast<__int128>(value) / static_cast<__int128>(seed | 1);
        printf("%016llx%016llx %lld %llu\n", (unsigned long long)(value >> 64),
               (unsigned long long)value, (long long)quotient,
               (unsigned long long)(value % 1000003));
    }
}
int main() {
    work<<<1, 1>>>(0x9e3779b97f4a7c15);
    cudaDeviceSynchronize();
}
