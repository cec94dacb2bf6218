// Single-precision math library and fast intrinsics, printed to three or four digits.
#include <cstdio>
const int N = 6, F = 22;

__global__ void evaluate(const float* xs, float* out) {
    float x = xs[threadIdx.x], s, c;
    sincosf(x, &s, &c);
    float r[F] = {sqrtf(x),
                  rsqrtf(x),
                  cbrtf(x),
                  expf(-x),
                  exp2f(x),
                  logf(x),
                  log10f(x),
                  log1pf(x),
                  powf(x, 1.7f),
                  s,
                  c,
                  tanf(x),
                  atan2f(x, -2.0f),
                  tanhf(x),
                  erff(x),
                  fmodf(x, 0.7f),
                  sinf(x * 100000.0f),
                  __sinf(x),
                  __cosf(x),
                  __expf(x),
                  __logf(x),
                  __fdividef(1.0f, x)};
    for (int f = 0; f < F; f++) out[f * N + threadIdx.x] = r[f];
}
int main() {
    const char* names[F] = {"sqrtf",  "rsqrtf", "cbrtf",  "expf",      "exp2f",    "logf",
                            "log10f", "log1pf", "powf",   "sin",       "cos",      "tanf",
                            "atan2f", "tanhf",  "erff",   "fmodf",     "sinf big", "__sinf",
                            "__cosf", "__expf", "__logf", "__fdividef"};
    float xs[N] = {0.13f, 0.6f, 1.3f, 2.2f, 2.9f, 5.7f}, out[F * N];
    float *dx, *dout;
    cudaMalloc((void**)&dx, sizeof xs);
    cudaMalloc((void**)&dout, sizeof out);
    cudaMemcpy(dx, xs, sizeof xs, cudaMemcpyHostToDevice);
    evaluate<<<1, N>>>(dx, dout);
    cudaMemcpy(out, dout, sizeof out, cudaMemcpyDeviceToHost);
    for (int f = 0; f < F; f++) {
        printf("%-11s", names[f]);
        for (int i = 0; i < N; i++) printf(f < 17 ? " %10.4g" : " %10.3g", out[f * N + i]);
        printf("\n");
    }
    cudaFree(dx);
    cudaFree(dout);
    return 0;
}
