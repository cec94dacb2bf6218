// A block that is too large for its kernel, and one that is too large for any.
#include <cstdio>

__global__ void __launch_bounds__(64) narrow() {}

int main() {
    for (int threads : {64, 65, 1025}) {
        narrow<<<1, threads>>>();
        printf("%d threads: %s\n", threads, cudaGetErrorName(cudaGetLastError()));
    }
    narrow<<<0, 65, 1 << 20>>>();
    printf("no blocks either: %s\n", cudaGetErrorName(cudaGetLastError()));
}
