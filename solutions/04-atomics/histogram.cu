__global__ void histogram(const signed char* bytes, int n, int* bins) {
    int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        // As a signed char, the byte 200 is -56, which would index before the first bin.
        unsigned char bin = bytes[i];
        // The data decides which bin a thread updates, so any two threads might pick the same.
        atomicAdd(&bins[bin], 1);
    }
}
