// Any of these calls can fail. The tests make each cudaMalloc and cudaMemcpy fail in turn.
// When one does, go no further: free whatever was allocated, and return that call's error.

// Swaps two host arrays by way of the GPU.
cudaError_t swap_via_gpu(int* a, int* b, int n) {
    size_t bytes = n * sizeof(int);
    int* device_a = nullptr;
    int* device_b = nullptr;

    // TODO: check these six calls.
    cudaMalloc(&device_a, bytes);
    cudaMalloc(&device_b, bytes);
    cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(a, device_b, bytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(b, device_a, bytes, cudaMemcpyDeviceToHost);

    cudaFree(device_a);
    cudaFree(device_b);
    return cudaSuccess;
}
