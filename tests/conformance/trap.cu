// __trap() ends the kernel with a sticky error.
#include <cstdio>
__global__ void stop() {
    __trap();
}
int main() {
    stop<<<1, 1>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
