// This time the kernel is finished, and the launch is yours.

__global__ void negate(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] = -data[i];
    }
}

// Runs on the host. data is already on the GPU, and n can be anything from 0 up.
void negate_all(int* data, int n) {
    int threads = 256;
    // TODO: launch the fewest blocks that cover n elements. If n is 0, launch nothing.
    int blocks = 1;
    negate<<<blocks, threads>>>(data, n);
}
