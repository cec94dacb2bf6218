// The double-precision library, to fewer digits than contraction can disturb.
#include <cstdio>
__global__ void work(double x) {
    for (int i = 0; i < 3; ++i, x *= 37.5) {
        printf("%.9g %.9g %.9g %.9g %.9g %.9g\n", sin(x), tan(x), log1p(x), pow(x, -1.25),
               atan2(x, 3.0), cbrt(x));
        printf("%.9g %.9g %.9g %.9g %.9g %lld\n", erf(1 / x), lgamma(x), fmod(x * 100, 7.0),
               hypot(x, 2.0), rsqrt(x), llround(x));
    }
    printf("%.9g %.9g\n", cos(1e22 * x), exp(-700.0 - 1 / x));
}
int main() {
    work<<<1, 1>>>(0.73);
    cudaDeviceSynchronize();
}
