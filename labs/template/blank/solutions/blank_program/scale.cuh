__global__ void scale(float* numbers, int count, float factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) numbers[i] *= factor;
}
