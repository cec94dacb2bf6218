// Divergence: Collatz loops, break/continue/goto, early return, and a switch-driven bytecode
// machine with fallthrough.
#include <cstdio>

__global__ void collatz(int* steps, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (i % 10 == 0) {
        steps[i] = -1;
        return;
    }
    int count = 0;
    for (unsigned long long v = i; v != 1; count++) v = v & 1 ? 3 * v + 1 : v / 2;
    steps[i] = count;
}
__global__ void machine(int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned acc = i, pc = 0;
    do {
        switch ((acc + pc) % 11) {
            case 0: acc += 17; break;
            case 1: acc *= 3;  // falls through
            case 2: acc ^= 0x5a; break;
            case 3: continue;
            case 4: acc >>= 1; break;
            case 5:
                for (int a = 2; a < 9; a++)
                    for (int b = a; b < 9; b++) {
                        if ((a + b) % 3 == 0) continue;
                        if (acc % 64 == (unsigned)(a * b)) goto done;
                        if (b > a + 3) break;
                        acc++;
                    }
                break;
            case 6: acc = ~acc & 0xffff; break;
            case 7: acc -= pc; break;
            case 9:
                while (acc % 4) acc += 3;
                break;
            default: acc = acc * 5 + 1;
        }
    } while (++pc < 5u + i % 23);
done:
    out[i] = (acc & 0xfffff) * 100 + pc;
}
int main() {
    const int n = 1000;
    int h[n], *d;
    cudaMalloc(&d, sizeof h);
    for (int pass = 0; pass < 2; pass++) {
        if (pass == 0)
            collatz<<<8, 128>>>(d, n);
        else
            machine<<<11, 100>>>(d, n);
        cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
        unsigned hash = 0;
        for (int v : h) hash = hash * 131 + v;
        printf("pass %d: %d %d %d %d hash %08x\n", pass, h[1], h[27], h[500], h[871], hash);
    }
    cudaFree(d);
    return 0;
}
