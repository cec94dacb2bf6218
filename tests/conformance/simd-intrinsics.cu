// The intrinsics that work on packed bytes and halves of a word.
#include <cstdio>
__global__ void work(unsigned a, unsigned b) {
    for (int i = 0; i < 4; ++i, a = a * 1664525 + 1013904223, b ^= a >> 3) {
        printf("%08x %08x %08x %08x %08x %08x ", __vadd4(a, b), __vaddus4(a, b), __vsubss2(a, b),
               __vavgu4(a, b), __vcmpgts4(a, b), __vmaxu2(a, b));
        printf("%08x %08x %08x %08x %08x\n", __vabsdiffu4(a, b), __vsadu4(a, b), __vabs2(a),
               __hadd((int)a, (int)b), __byte_perm(a, b, 0x5140));
    }
}
int main() {
    work<<<1, 1>>>(0x80ff7f01, 0x7f0180fe);
    cudaDeviceSynchronize();
}
