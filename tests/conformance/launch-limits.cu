// Which error each impossible launch gives, and that none of them is sticky.
#include <cstdio>
__global__ void mark(int* out) {
    *out = 1;
}
static void report(const char* what) {
    cudaError_t launch = cudaGetLastError();
    cudaError_t sync = cudaDeviceSynchronize();
    printf("%-22s launch=%s sync=%s\n", what, cudaGetErrorName(launch), cudaGetErrorName(sync));
}
int main() {
    int* d;
    cudaMalloc(&d, sizeof(int));
    mark<<<1, 1025>>>(d);
    report("1025 threads");
    mark<<<1, dim3(32, 32, 2)>>>(d);
    report("32x32x2 threads");
    mark<<<1, dim3(1, 1, 65)>>>(d);
    report("block.z 65");
    mark<<<0, 1>>>(d);
    report("0 blocks");
    mark<<<1, 0>>>(d);
    report("0 threads");
    mark<<<dim3(1, 65536), 1>>>(d);
    report("grid.y 65536");
    mark<<<1, 1, 48 * 1024 + 1>>>(d);
    report("48 KiB + 1 shared");
    mark<<<1, 1, 48 * 1024>>>(d);
    report("48 KiB shared");
    cudaFree(d);
}
