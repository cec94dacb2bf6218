__global__ void reverse_into(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[n - 1 - i] = in[i];
    }
}

cudaError_t reverse_on_gpu(int* data, int n, size_t roomy_bytes) {
    size_t bytes = n * sizeof(int);
    int* scratch = nullptr;
    cudaError_t status = cudaMalloc(&scratch, roomy_bytes);
    // Asking for less can only cure a lack of memory. Any other error goes to the caller.
    if (status == cudaErrorMemoryAllocation) {
        // The failure was also stored as the last error, and later successes will not clear it.
        // Clear it here, where we know which error we are throwing away.
        cudaGetLastError();
        status = cudaMalloc(&scratch, bytes);
    }
    if (status != cudaSuccess) return status;

    reverse_into<<<(n + 255) / 256, 256>>>(data, scratch, n);
    status = cudaGetLastError();
    if (status == cudaSuccess) status = cudaMemcpy(data, scratch, bytes, cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
    return status;
}
