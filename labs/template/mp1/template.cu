#include <course.h>

__global__ void add(const float* a, const float* b, float* sum, int n) {
    // TODO: add the vectors.
}

int main(int argc, char** argv) {
    if (argc != 4) stop("Give two inputs and an output to", argv[0]);
    int n = 0;
    float* a = import_vector(argv[1], &n);
    float* b = import_vector(argv[2], &n);
    float* sum = (float*)calloc(n, sizeof(float));

    // TODO: copy a and b to the device, launch blocks of BLOCK_SIZE threads, and fetch the sum.

    export_vector(argv[3], sum, n);
    free(a);
    free(b);
    free(sum);
}
