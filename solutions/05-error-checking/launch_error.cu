__global__ void write_indices(int* out) {
    int x = blockIdx.x;
    int i = x * blockDim.x + threadIdx.x;
    out[i] = i;
}

cudaError_t fill_with_indices(int* out, int blocks, int threads) {
    write_indices<<<blocks, threads>>>(out);
    // Did it start? Only the last error says. Reading it also clears it, so keep what was read.
    cudaError_t launch = cudaGetLastError();
    if (launch != cudaSuccess) return launch;
    // Did it finish? This alone would succeed after a refused launch: there is nothing to wait for.
    return cudaDeviceSynchronize();
}
