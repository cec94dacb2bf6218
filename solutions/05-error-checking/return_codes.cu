cudaError_t swap_via_gpu(int* a, int* b, int n) {
    size_t bytes = n * sizeof(int);
    int* device_a = nullptr;
    int* device_b = nullptr;

    // Once status holds an error, every later step is skipped and the first error survives.
    cudaError_t status = cudaMalloc(&device_a, bytes);
    if (status == cudaSuccess) status = cudaMalloc(&device_b, bytes);
    if (status == cudaSuccess) status = cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice);
    if (status == cudaSuccess) status = cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice);
    if (status == cudaSuccess) status = cudaMemcpy(a, device_b, bytes, cudaMemcpyDeviceToHost);
    if (status == cudaSuccess) status = cudaMemcpy(b, device_a, bytes, cudaMemcpyDeviceToHost);

    // With one way out, no path can leak. Freeing a null pointer does nothing, and these results
    // are not assigned, because a success here must not hide the failure above.
    cudaFree(device_a);
    cudaFree(device_b);
    return status;
}
