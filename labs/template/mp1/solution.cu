#include <course.h>

__global__ void add(const float* a, const float* b, float* sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) sum[i] = a[i] + b[i];
}

int main(int argc, char** argv) {
    if (argc != 4) stop("Give two inputs and an output to", argv[0]);
    int n = 0;
    float* a = import_vector(argv[1], &n);
    float* b = import_vector(argv[2], &n);
    float* sum = (float*)calloc(n, sizeof(float));

    const size_t bytes = n * sizeof(float);
    float *device_a, *device_b, *device_sum;
    cudaMalloc(&device_a, bytes);
    cudaMalloc(&device_b, bytes);
    cudaMalloc(&device_sum, bytes);
    cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice);
    add<<<(n + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(device_a, device_b, device_sum, n);
    cudaMemcpy(sum, device_sum, bytes, cudaMemcpyDeviceToHost);
    cudaFree(device_a);
    cudaFree(device_b);
    cudaFree(device_sum);

    export_vector(argv[3], sum, n);
    free(a);
    free(b);
    free(sum);
}
