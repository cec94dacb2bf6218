// Calls that are spelled differently in CUDA 12 and 13 work in each, and still synchronise.
__global__ void set(int* value) {
    *value = 1;
}

int main() {
    int* value;
    cudaMallocManaged(&value, sizeof(int));
    const cudaMemLocation device{cudaMemLocationTypeDevice, 0};
    cudaMemAdvise(value, sizeof(int), cudaMemAdviseSetPreferredLocation, device);
    cudaMemPrefetchAsync(value, sizeof(int), device, 0, nullptr);
    set<<<1, 1>>>(value);
#if CUDART_VERSION < 13000
    cudaThreadSynchronize();
#else
    cudaDeviceSynchronize();
#endif
    *value += 1;
    set<<<1, 1>>>(value);
    *value += 1;  // error missing-sync: value
    cudaFree(value);
}
