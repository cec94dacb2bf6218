// __constant__ arrays and structs: initialisers, cudaMemcpyToSymbol with an offset, FromSymbol and
// cudaGetSymbolSize.
#include <cstdio>

struct Affine {
    int scale;
    short shift;
    signed char sign[2];
};
__constant__ float taps[5];
__constant__ Affine affine = {3, -7, {1, -1}};
__constant__ double weights[3] = {0.5, -1.25, 2.0};

__global__ void filter(float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float sum = 0;
    for (int k = 0; k < 5; k++) sum += taps[k] * ((i + k) % 9);
    out[i] = (sum * affine.scale + affine.shift) * affine.sign[i & 1] + (float)weights[i % 3];
}
static void run(const char* label, float* d) {
    float h[200];
    filter<<<4, 64>>>(d, 200);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    double sum = 0;
    for (int i = 0; i < 200; i++) sum += (double)h[i] * (i + 1);
    printf("%-8s %.3f %.3f %.3f checksum %.3f\n", label, h[0], h[1], h[199], sum);
}
int main() {
    float *d, first[5] = {0.125f, 0.25f, 1, 0.25f, 0.125f}, patch[2] = {-2, 4}, back[5];
    cudaMalloc(&d, 200 * sizeof(float));
    run("zeroed", d);
    cudaMemcpyToSymbol(taps, first, sizeof first);
    run("taps", d);
    cudaMemcpyToSymbol(taps, patch, sizeof patch, 3 * sizeof(float));
    Affine other = {-2, 100, {-3, 2}};
    cudaMemcpyToSymbol(affine, &other, sizeof other);
    run("patched", d);
    cudaMemcpyFromSymbol(back, taps, sizeof back);
    size_t size = 0;
    cudaGetSymbolSize(&size, weights);
    printf("taps %g %g %g %g %g, weights take %zu bytes\n", back[0], back[1], back[2], back[3],
           back[4], size);
    cudaFree(d);
    return 0;
}
