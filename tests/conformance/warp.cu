// All four shuffles with and without width, on int, float, double and 64-bit values, plus warp
// reduce and scan.
#include <cstdio>
#define FULL 0xffffffffu
const int ROWS = 13;

__global__ void shuffles(int* out) {
    int id = threadIdx.y * blockDim.x + threadIdx.x, lane = id % warpSize, v = 100 + id;
    int r[ROWS];
    r[0] = __shfl_sync(FULL, v, 5);
    r[1] = __shfl_sync(FULL, v, lane + 3, 8);
    r[2] = __shfl_up_sync(FULL, v, 3);
    r[3] = __shfl_up_sync(FULL, v, 2, 4);
    r[4] = __shfl_down_sync(FULL, v, 7);
    r[5] = __shfl_down_sync(FULL, v, 5, 16);
    r[6] = __shfl_xor_sync(FULL, v, 21);
    r[7] = __shfl_xor_sync(FULL, v, 8, 8);
    r[8] = (int)(__shfl_xor_sync(FULL, v * 0.25f, 1) * 8);
    r[9] = (int)(__shfl_sync(FULL, v / 3.0, 31 - lane) * 10 + 0.1);
    r[10] = (int)(__shfl_down_sync(FULL, (long long)v << 28, 1) >> 27);
    int sum = v, prefix = lane;
    for (int m = 16; m > 0; m >>= 1) sum += __shfl_xor_sync(FULL, sum, m);
    for (int d = 1; d < 32; d <<= 1) {
        int below = __shfl_up_sync(FULL, prefix, d);
        if (lane >= d) prefix += below;
    }
    r[11] = sum;
    r[12] = prefix;
    for (int k = 0; k < ROWS; k++) out[k * 64 + id] = r[k];
}
int main() {
    int h[ROWS][64], *d;
    cudaMalloc(&d, sizeof h);
    shuffles<<<1, dim3(16, 4)>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (int k = 0; k < ROWS; k++) {
        unsigned hash = 0;
        for (int i = 32; i < 64; i++) hash = hash * 31 + h[k][i];
        printf("%2d:", k);
        for (int i = 0; i < 32; i++) printf(" %d", h[k][i]);
        printf(" | second warp %08x\n", hash);
    }
    cudaFree(d);
    return 0;
}
