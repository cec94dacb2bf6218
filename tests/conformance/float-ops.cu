// Single precision bit for bit: directed rounding, fma versus mul+add, conversions, NaN, infinity,
// denormals, min/max.
#include <cmath>
#include <cstdio>
const int N = 12, OPS = 20;

__device__ unsigned bitsOf(float f) {
    return isnan(f) ? 0x7fc00000u : __float_as_uint(f);
}  // NaN payloads are unspecified

__global__ void table(const float* v, unsigned* out) {
    float a = v[blockIdx.x], b = v[threadIdx.x];
    unsigned* r = out + (blockIdx.x * N + threadIdx.x) * OPS;
    r[0] = bitsOf(__fadd_rn(a, b));
    r[1] = bitsOf(__fadd_rd(a, b));
    r[2] = bitsOf(__fadd_ru(a, b));
    r[3] = bitsOf(__fmul_rz(a, b));
    r[4] = bitsOf(fmaf(a, b, -__fmul_rn(a, b)));
    r[5] = bitsOf(__fmaf_ru(a, b, 1.0f));
    r[6] = bitsOf(a / b);
    r[7] = bitsOf(__fdiv_rd(a, b));
    r[8] = bitsOf(fminf(a, b));
    r[9] = bitsOf(fmaxf(a, b));
    r[10] = bitsOf(__saturatef(a));
    r[11] = bitsOf(copysignf(fabsf(a), b));
    r[12] = (a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 | !(a > b) << 4 |
            isinf(a) << 5 | isfinite(b) << 6;
    r[13] = __float2int_rn(a);
    r[14] = __float2int_rd(a);
    r[15] = __float2uint_ru(a);
    r[16] = bitsOf(roundf(a));
    r[17] = bitsOf(rintf(a)) ^ bitsOf(truncf(b)) >> 1;
    r[18] = bitsOf(__int2float_rz(__float_as_int(v[blockIdx.x] == v[blockIdx.x] ? a : 1.0f)));
    r[19] = bitsOf(__fsqrt_ru(a));
}
int main() {
    const float v[N] = {0.0f,   -0.0f,           0.1f,  2.5f,     -3.5f,     1.0000001f,
                        1e-40f, 1.17549435e-38f, 3e38f, INFINITY, -INFINITY, NAN};
    const char* names[OPS] = {"add.rn",   "add.rd",   "add.ru",  "mul.rz", "mul error",
                              "fma.ru",   "div",      "div.rd",  "min",    "max",
                              "saturate", "copysign", "compare", "int.rn", "int.rd",
                              "uint.ru",  "round",    "rint",    "i2f.rz", "sqrt.ru"};
    static unsigned h[N][N][OPS];
    float* dv;
    unsigned* dout;
    cudaMalloc(&dv, sizeof v);
    cudaMalloc(&dout, sizeof h);
    cudaMemcpy(dv, v, sizeof v, cudaMemcpyHostToDevice);
    table<<<N, N>>>(dv, dout);
    cudaMemcpy(h, dout, sizeof h, cudaMemcpyDeviceToHost);
    for (int op = 0; op < OPS; op++) {
        unsigned hash = 2166136261u;
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) {
                hash = (hash ^ h[i][j][op]) * 16777619u;
                hash ^= hash >> 15;
            }
        printf("%-10s %08x %08x %08x %08x %08x hash %08x\n", names[op], h[2][5][op], h[4][2][op],
               h[6][3][op], h[0][1][op], h[11][3][op], hash);
    }
    cudaFree(dv);
    cudaFree(dout);
    return 0;
}
