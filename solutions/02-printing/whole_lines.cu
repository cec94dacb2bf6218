#include <cstdio>

__global__ void print_readings(const float* readings, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        // One call is one record in the buffer, and other threads' output can only come between
        // records. The float reaches printf as a double, which is what %f reads.
        printf("reading %d is %.2f\n", i, readings[i]);
    }
}
