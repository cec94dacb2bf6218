// 32- and 64-bit division, remainder, mulhi, wide multiply, shifts and 128-bit products on every
// pair of edge values.
#include <cstdint>
#include <cstdio>
typedef unsigned long long u64;
const int N = 12, OPS = 22;

__global__ void table(const long long* v, u64* out) {
    long long a = v[threadIdx.y], b = v[threadIdx.x];
    u64 ua = a, ub = b;
    int x = (int)a, y = (int)b;
    unsigned ux = x, uy = y;
    u64* r = out + (threadIdx.y * N + threadIdx.x) * OPS;
    bool ok64 = b != 0 && !(a == INT64_MIN && b == -1),
         ok32 = y != 0 && !(x == INT32_MIN && y == -1);
    r[0] = ua + ub;
    r[1] = ua * ub;
    r[2] = ok64 ? a / b : 0;
    r[3] = ok64 ? a % b : 0;
    r[4] = ub ? ua / ub : 0;
    r[5] = ub ? ua % ub : 0;
    r[6] = ok32 ? x / y : 0;
    r[7] = ok32 ? x % y : 0;
    r[8] = uy ? ux / uy : 0;
    r[9] = __mulhi(x, y);
    r[10] = __umulhi(ux, uy);
    r[11] = __mul64hi(a, b);
    r[12] = __umul64hi(ua, ub);
    r[13] = (long long)x * y;
    r[14] = a >> (ub & 63);
    r[15] = (ua << (ub & 63)) ^ (ua >> (ub & 63));
    r[16] = x >> (uy & 31);
    r[17] = (u64)(a / 7) + (u64)(y % 10) + ux / 1000;
    r[18] = min(a, b) ^ max(ux, uy);
    r[19] = __mul24(x, y);
    r[20] = __sad(x >> 2, y >> 2, 5u);
    r[21] = (u64)(((unsigned __int128)ua * ub + ua) >> 40);
}
int main() {
    const long long v[N] = {0,
                            1,
                            -1,
                            7,
                            -13,
                            1000003,
                            INT32_MAX,
                            INT32_MIN,
                            0x123456789abcdefLL,
                            -987654321987LL,
                            INT64_MAX,
                            INT64_MIN};
    const char* names[OPS] = {"add",      "mul",    "sdiv64", "srem64",  "udiv64", "urem64",
                              "sdiv32",   "srem32", "udiv32", "mulhi",   "umulhi", "mul64hi",
                              "umul64hi", "wide",   "sar64",  "shl^shr", "sar32",  "const",
                              "minmax",   "mul24",  "sad",    "i128"};
    static u64 h[N * N * OPS];
    long long* dv;
    u64* dout;
    cudaMalloc(&dv, sizeof v);
    cudaMalloc(&dout, sizeof h);
    cudaMemcpy(dv, v, sizeof v, cudaMemcpyHostToDevice);
    table<<<1, dim3(N, N)>>>(dv, dout);
    cudaMemcpy(h, dout, sizeof h, cudaMemcpyDeviceToHost);
    for (int op = 0; op < OPS; op++) {
        u64 hash = 1469598103934665603ULL;
        for (int i = 0; i < N * N; i++) {
            hash = (hash ^ h[i * OPS + op]) * 1099511628211ULL;
            hash ^= hash >> 29;
        }
        printf("%-9s %016llx %016llx hash %016llx\n", names[op], h[(9 * N + 3) * OPS + op],
               h[(8 * N + 4) * OPS + op], hash);
    }
    cudaFree(dv);
    cudaFree(dout);
    return 0;
}
