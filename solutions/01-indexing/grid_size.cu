__global__ void negate(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] = -data[i];
    }
}

void negate_all(int* data, int n) {
    // A launch with no blocks is not an empty loop: CUDA refuses it, and records an error.
    if (n == 0) return;

    int threads = 256;
    // Division rounds down. Adding one less than the divisor first makes it round up, and still
    // leaves an exact multiple alone: 256 elements get 1 block, and 257 get 2.
    int blocks = (n + threads - 1) / threads;
    negate<<<blocks, threads>>>(data, n);
}
