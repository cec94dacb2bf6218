// Padded structs passed and returned by value, a dynamically indexed array parameter, bit-fields
// and a local array.
#include <cstdio>

struct Config {
    char tag;
    double scale;
    short offset;
    int weights[5];
    bool negate;
};
struct Result {
    unsigned char low;
    long long total;
    short median;
};
struct Flags {
    unsigned kind : 3;
    int delta : 7;
    unsigned rest : 22;
};

__device__ __noinline__ Result summarise(Config c, int seed) {
    int v[9];
    for (int i = 0; i < 9; i++) v[i] = (seed * 37 + i * i * 11) % 101 * c.weights[(seed + i) % 5];
    for (int i = 1; i < 9; i++) {
        int key = v[i], j = i - 1;
        while (j >= 0 && v[j] > key) {
            v[j + 1] = v[j];
            j--;
        }
        v[j + 1] = key;
    }
    Result r;
    r.low = (unsigned char)(v[0] + c.tag);
    r.total = 0;
    for (int i = 0; i < 9; i++) r.total += (long long)(v[i] * c.scale) * (i + 1);
    if (c.negate) r.total = -r.total;
    r.median = (short)(v[4] + c.offset);
    return r;
}
__global__ void run(char bump, Config c, Result* out, Flags* flags) {
    int t = threadIdx.x;
    c.weights[t % 5] += bump;  // each thread changes its own copy
    out[t] = summarise(c, t);
    flags[t].kind = t % 8;
    flags[t].delta = t - 20;
}
int main() {
    const int n = 40;
    Config c = {'A', 2.25, -300, {1, -2, 3, 4, -5}, true};
    Result h[n], *d;
    Flags f[n], *df;
    cudaMalloc(&d, sizeof h);
    cudaMalloc(&df, sizeof f);
    cudaMemset(df, 0xff, sizeof f);
    run<<<1, n>>>(2, c, d, df);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    cudaMemcpy(f, df, sizeof f, cudaMemcpyDeviceToHost);
    long long sum = 0;
    for (int i = 0; i < n; i++) {
        sum += (i + 1) * (h[i].low + h[i].total + h[i].median + f[i].delta);
        if (i % 9 == 0)
            printf("%d: %d %lld %d | %u %d %x\n", i, h[i].low, h[i].total, h[i].median, f[i].kind,
                   f[i].delta, f[i].rest);
    }
    printf("checksum %lld, host weight still %d\n", sum, c.weights[0]);
    cudaFree(d);
    cudaFree(df);
    return 0;
}
