__global__ void double_each(const int* in, int* out) {
    // Skip the threads of all earlier blocks, then count on within this one. Using blockDim.x
    // instead of a number keeps the kernel right for whatever block size the launch picks.
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 2 * in[i];
}
