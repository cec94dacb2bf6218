__global__ void add(int* data, const int* offsets) {
    data[threadIdx.x] += offsets[threadIdx.x];
}

__global__ void multiply(int* data, const int* factors) {
    data[threadIdx.x] *= factors[threadIdx.x];
}

__global__ void cap(int* data, const int* limits) {
    data[threadIdx.x] = min(data[threadIdx.x], limits[threadIdx.x]);
}

// The first test asks whether the kernel started, and the second whether it finished. A fault
// is reported by whichever call next waits for the GPU, so waiting here pins it on this kernel.
bool last_kernel_failed() {
    return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}

int run_pipeline(int* data, const int* offsets, const int* factors, const int* limits, int* result,
                 int n) {
    add<<<1, n>>>(data, offsets);
    if (last_kernel_failed()) return 1;
    multiply<<<1, n>>>(data, factors);
    if (last_kernel_failed()) return 2;
    cap<<<1, n>>>(data, limits);
    if (last_kernel_failed()) return 3;
    // No kernel is still running, so a failure here really is the copy's own.
    if (cudaMemcpy(result, data, n * sizeof(int), cudaMemcpyDeviceToHost) != cudaSuccess) return 4;
    return 0;
}
