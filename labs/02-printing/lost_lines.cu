// This prints every line when count is 1000. When it is 65,536, about half of them never appear.

#include <cstdio>

__global__ void print_line(int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        printf("line %d of %d\n", i, count);
    }
}

// The tests call this once in each program, with a count from 1 to 100,000.
void print_lines(int count) {
    // TODO: make sure that no line is lost.
    print_line<<<(count + 255) / 256, 256>>>(count);
    cudaDeviceSynchronize();
}
