// Device printf from one thread: every integer, floating, character and string conversion with
// flags, width and precision.
#include <cmath>
#include <cstdio>

__global__ void integers(int v, long long big) {
    printf("[%d] [%i] [%u] [%o] [%x] [%X]\n", -v, v, (unsigned)-v, v, v, v);
    printf("[%8d] [%-8d] [%08d] [%+d] [% d] [%.6d] [%9.6d]\n", v, v, -v, v, v, v, -v);
    printf("[%#x] [%#o] [%#010X] [%.0d]\n", v, v, v, 0);
    printf("[%hd] [%hu] [%ld] [%lu]\n", (short)-v, (unsigned short)-v, (long)-big,
           (unsigned long)big);
    printf("[%lld] [%llu] [%llx] [%22lld]\n", -big, (unsigned long long)-big, big, big);
    printf("mixed %d %lld %c %f %d\n", 1, big, 'z', 0.5f, 2);
}
__global__ void floats(float f, double d, double inf) {
    printf("[%f] [%e] [%E] [%g] [%G] [%a] [%A]\n", f, f, d, d, d * 1e-20, f, d);
    printf("[%10.3f] [%-10.1f] [%+.0f] [%#.0f] [%012.4f] [%.15lf]\n", f, f, f, f, -f, d);
    printf("[%g] [%g] [%.3g] [%#g] [%.2e]\n", 100000.0, 1000000.0, d, 2.0, 0.0);
    printf("[%f] [%6f] [%g] [%.1f] [%.0f]\n", inf, -inf, -0.0, 0.25, 2.5);
}
__global__ void text(int which) {
    const char* word = which ? "kernel" : "host";
    printf("[%s] [%10s] [%-10s] [%.3s] [%s]\n", word, word, word, word, "");
    printf("[%c] [%3c] [%-3c] 100%% done\ttab\n", 'a' + which, 'b', 'c');
    printf("no newline, ");
    printf("then one\n");
}
int main() {
    integers<<<1, 1>>>(3054, 1234567890123456789LL);
    floats<<<1, 1>>>(3.14159f, 12345.678901234, INFINITY);
    text<<<1, 1>>>(1);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
