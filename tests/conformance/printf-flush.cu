// Device printf has reached stdout after a synchronisation; output still pending at exit is lost.
#include <cstdio>
__global__ void say(int step) {
    printf("device %d\n", step);
}
int main() {
    int *d, h = 0;
    cudaMalloc(&d, sizeof h);
    cudaMemset(d, 0, sizeof h);
    say<<<1, 1>>>(1);
    cudaDeviceSynchronize();
    printf("host after synchronize\n");
    say<<<1, 1>>>(2);
    cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("host after memcpy\n");
    say<<<1, 1>>>(3);
    cudaFree(d);
    printf("host after free\n");
    say<<<1, 1>>>(4);
    cudaDeviceReset();
    printf("host after reset\n");
    say<<<1, 1>>>(5);
    printf("host exits\n");
}
