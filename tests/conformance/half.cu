// __half and half2: rounding conversions, overflow and denormals, arithmetic, fma and comparisons,
// shown as bits.
#include <cuda_fp16.h>
#include <cstdio>
const int N = 10, COLS = 14;

__global__ void scalar(const float* in, unsigned short* out) {
    float x = in[threadIdx.x];
    __half h = __float2half(x), k = __float2half(in[2]);
    __half r[COLS - 2] = {h,
                          __float2half_rz(x),
                          __float2half_ru(x),
                          __float2half_rd(x),
                          __hadd_rn(h, k),
                          __hmul_rn(h, k),
                          __hfma(h, k, k),
                          __hneg(h),
                          __habs(h),
                          __hmax(h, k),
                          hfloor(h),
                          __int2half_rn(2045 + threadIdx.x)};
    unsigned short* o = out + threadIdx.x * COLS;
    for (int c = 0; c < COLS - 2; c++) o[c] = __half_as_ushort(r[c]);
    o[12] = (h < k) + 2 * (h == k) + 4 * (__hisinf(h) != 0);
    o[13] = __half2short_rn(h);
}
__global__ void packedAxpy(__half2 a, const __half2* x, __half2* y) {
    int i = threadIdx.x;
    __half2 v = __hfma2(a, x[i], y[i]);
    y[i] = __hadd2(__lowhigh2highlow(v), __hgt2(v, x[i]));
}
int main() {
    float in[N] = {0.0f, 1.0f, 0.3f, -2.5f, 3.14159f, 2049.0f, 65519.0f, 70000.0f, 1e-6f, -1e-8f},
          *din;
    unsigned short out[N * COLS], *dout;
    cudaMalloc(&din, sizeof in);
    cudaMalloc(&dout, sizeof out);
    cudaMemcpy(din, in, sizeof in, cudaMemcpyHostToDevice);
    scalar<<<1, N>>>(din, dout);
    cudaMemcpy(out, dout, sizeof out, cudaMemcpyDeviceToHost);
    for (int i = 0; i < N * COLS; i++) printf("%04x%c", out[i], i % COLS == COLS - 1 ? '\n' : ' ');

    __half h[256];
    __half2* d;
    for (int i = 0; i < 256; i++) h[i] = __float2half((i * 37 % 101 - 50) / 7.0f);
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    packedAxpy<<<1, 64>>>(__floats2half2_rn(1.7f, -0.3f), d, d + 64);
    cudaMemcpy(h, d + 64, 64 * sizeof(__half2), cudaMemcpyDeviceToHost);
    double sum = 0;
    for (int i = 0; i < 128; i++) sum += (double)__half2float(h[i]) * (i + 1);
    printf("half2 %.6f %.6f %.6f checksum %.6f\n", __half2float(h[0]), __half2float(h[1]),
           __half2float(h[127]), sum);
    cudaFree(din);
    cudaFree(dout);
    cudaFree(d);
    return 0;
}
