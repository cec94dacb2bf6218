#include <cstdio>

__global__ void fitting(int i, long long big, float real, char letter, const int* pointer) {
    printf("plain, and 100%%\n");
    printf("%d %u %x %c %hd\n", i, threadIdx.x, i, letter, short(i));
    printf("%lld %lu %p %s\n", big, sizeof(big), pointer, "text");
    printf("%f %g %e %lld\n", real, 2.0, 1.5f, 7LL);
    printf("%*d %.3f\n", i, i, real);
    printf("%d %d\n", i > 0, i > 0 ? i : -i);
    printf("%d\n", i, i);
}

__global__ void unfitting(int i, long long big, float real) {
    printf("%d\n", big);           // error printf-format: %d reads a 32-bit integer
    printf("%lld\n", i);           // error printf-format: is a 32-bit integer
    printf("%f\n", i);             // error printf-format: reads a floating-point number
    printf("%f\n", big);           // error printf-format: is a 64-bit integer
    printf("%d %lld\n", i, real);  // error printf-format: argument 2 after the format
    printf("%s\n", i);             // error printf-format: reads a string
    printf("%d %d\n", i);          // error printf-format: only 1 argument was passed
    printf("%d\n");                // error printf-format: has no argument to print
    printf("%zu\n", sizeof(i));    // error printf-format: does not know %zu
    printf("%.*f\n", i, real);     // error printf-format: does not know %.*f
}

int main() {
    fitting<<<1, 2>>>(3, 4, 5.5f, 'x', nullptr);
    unfitting<<<1, 2>>>(3, 4, 5.5f);
    cudaDeviceSynchronize();
}
