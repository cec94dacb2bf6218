#include <cstdio>

__global__ void print_line(int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        printf("line %d of %d\n", i, count);
    }
}

void print_lines(int count) {
    // A call takes about 256 bytes of the buffer, however short its text. That figure is
    // measured and not promised, so ask for twice as much.
    size_t bytes = size_t(count) * 512;
    // This must come first: once a kernel has printed, the size can no longer change.
    cudaDeviceSetLimit(cudaLimitPrintfFifoSize, bytes);
    print_line<<<(count + 255) / 256, 256>>>(count);
    cudaDeviceSynchronize();
}
