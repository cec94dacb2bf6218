// The second barrier of a loop is missing, and one stream does not wait for the other's event.
__global__ void rotate(int* data) {
    __shared__ int ring[64];
    int t = threadIdx.x, value = data[t];
    for (int round = 0; round < 3; ++round) {
        ring[t] = value;
        __syncthreads();
        value = ring[(t + 1) % 64];
    }
    data[t] = value;
}

int main() {
    int *host, *data;
    cudaMallocHost(&host, 64 * sizeof(int));
    cudaMalloc(&data, 64 * sizeof(int));
    for (int i = 0; i < 64; ++i) host[i] = i;
    cudaStream_t copies, work;
    cudaStreamCreate(&copies);
    cudaStreamCreate(&work);
    cudaEvent_t uploaded;
    cudaEventCreate(&uploaded);
    cudaMemcpyAsync(data, host, 64 * sizeof(int), cudaMemcpyHostToDevice, copies);
    cudaEventRecord(uploaded, copies);
    cudaStreamWaitEvent(work, uploaded);
    rotate<<<1, 64, 0, work>>>(data);
    cudaMemcpyAsync(host, data, 64 * sizeof(int), cudaMemcpyDeviceToHost, copies);
    cudaDeviceSynchronize();
    cudaFree(data);
    cudaFreeHost(host);
}
