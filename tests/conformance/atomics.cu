// Every atomic's return value and stored value from one thread, on global and shared memory, with
// atomicInc/Dec wraparound.
#include <cstdio>
typedef unsigned long long u64;
struct Cells {
    u64 big;
    long long sbig;
    double d;
    int i;
    unsigned u;
    float f;
    unsigned short h, spare;
};

__device__ void exercise(Cells* c) {
    *c = Cells{0xffffffffULL, -5, 0.5, 10, 2, 1.5f, 7, 9};
    int r[10];
    r[0] = atomicAdd(&c->i, 5);
    r[1] = atomicSub(&c->i, 40);
    r[2] = atomicMax(&c->i, -3);
    r[3] = atomicMin(&c->i, -100);
    r[4] = atomicAnd(&c->i, 0xff);
    r[5] = atomicOr(&c->i, 0x301);
    r[6] = atomicXor(&c->i, -1);
    r[7] = atomicExch(&c->i, 42);
    r[8] = atomicCAS(&c->i, 41, 0);
    r[9] = atomicCAS(&c->i, 42, 77);
    for (int k = 0; k < 10; k++) printf("%d ", r[k]);
    printf("-> %d\ninc", c->i);
    for (int k = 0; k < 6; k++) printf(" %u", atomicInc(&c->u, 3));
    printf(" dec");
    for (int k = 0; k < 6; k++) printf(" %u", atomicDec(&c->u, 4));
    printf(" max %u", atomicMax(&c->u, 0x80000000u));
    printf(" dec above limit %u", atomicDec(&c->u, 9));
    printf(" inc above limit %u", atomicInc(&c->u, 5));
    printf(" -> %u\n", c->u);
    u64 a = atomicAdd(&c->big, 1ULL), b = atomicXor(&c->big, 0xf00000000000000fULL);
    u64 e = atomicMin(&c->big, 1ULL << 40), g = atomicCAS(&c->big, 1ULL << 40, 123ULL);
    long long m = atomicMax(&c->sbig, 1LL << 35);
    printf("64-bit %llx %llx %llx %llx -> %llu, %lld -> %lld\n", a, b, e, g, c->big, m, c->sbig);
    float f0 = atomicAdd(&c->f, 0.1f), f1 = atomicExch(&c->f, -8.0f);
    double d0 = atomicAdd(&c->d, 0.1);
    printf("float %.8f %.8f -> %g, double %g -> %.17g\n", f0, f1, c->f, d0, c->d);
    unsigned short h = atomicCAS(&c->h, (unsigned short)7, (unsigned short)65535);
    printf("16-bit %d -> %d, neighbour %d\n", h, c->h, c->spare);
}
__global__ void onGlobal(Cells* c) {
    printf("global\n");
    exercise(c);
}
__global__ void onShared() {
    __shared__ Cells c;
    printf("shared\n");
    exercise(&c);
}
int main() {
    Cells* d;
    cudaMalloc(&d, sizeof(Cells));
    onGlobal<<<1, 1>>>(d);
    cudaDeviceSynchronize();
    onShared<<<1, 1>>>();
    cudaDeviceSynchronize();
    cudaFree(d);
    return 0;
}
