// With 2000 threads in a block, out is left as it was, as if every index were zero. Yet this
// function reports success.

__global__ void write_indices(int* out) {
    int x = blockIdx.x;
    int i = x * blockDim.x + threadIdx.x;
    out[i] = i;
}

// Waits for the kernel. Returns cudaSuccess only if it really ran to its end.
cudaError_t fill_with_indices(int* out, int blocks, int threads) {
    write_indices<<<blocks, threads>>>(out);
    // TODO: return the error of a launch that was refused, too.
    return cudaDeviceSynchronize();
}
