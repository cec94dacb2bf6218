// Each thread should print one whole line, with two decimal places:
//
//     reading 3 is 21.50

#include <cstdio>

__global__ void print_readings(const float* readings, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        // TODO: add the reading, and stop the threads' lines from running into each other.
        printf("reading %d", i);
        printf(" is ");
        printf("\n");
    }
}
