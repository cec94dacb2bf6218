// This asks for a roomy scratch buffer, and makes do with a small one if memory is short.
// The fallback works, and so does the kernel. Yet the function then reports a failure.

__global__ void reverse_into(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[n - 1 - i] = in[i];
    }
}

// Reverses data, which is on the GPU. A lack of memory for the roomy buffer is no error.
// Any other failure must be returned, with no more work done.
cudaError_t reverse_on_gpu(int* data, int n, size_t roomy_bytes) {
    size_t bytes = n * sizeof(int);
    int* scratch = nullptr;
    cudaError_t status = cudaMalloc(&scratch, roomy_bytes);
    // TODO: fall back only for a lack of memory, and leave no trace of that error.
    if (status != cudaSuccess) {
        status = cudaMalloc(&scratch, bytes);
    }
    if (status != cudaSuccess) return status;

    reverse_into<<<(n + 255) / 256, 256>>>(data, scratch, n);
    status = cudaGetLastError();
    if (status == cudaSuccess) status = cudaMemcpy(data, scratch, bytes, cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
    return status;
}
