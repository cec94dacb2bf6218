// Work in two streams on one buffer, with and without something to order it.
__global__ void write(int* data) {
    data[threadIdx.x] = 1;
}
__global__ void read(const int* data, int* out) {
    *out = data[0];
}

int main() {
    int *data, *out;
    cudaStream_t first, second, loose;
    cudaEvent_t done, never;
    cudaMalloc(&data, 64);
    cudaMalloc(&out, 4);
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaStreamCreateWithFlags(&loose, cudaStreamNonBlocking);
    cudaEventCreate(&done);
    cudaEventCreate(&never);

    write<<<1, 8, 0, first>>>(data);
    write<<<1, 8, 0, second>>>(data + 8);
    cudaEventRecord(done, first);
    cudaStreamWaitEvent(second, done);
    read<<<1, 1, 0, second>>>(data, out);
    cudaStreamSynchronize(second);
    write<<<1, 8, 0, loose>>>(data);
    cudaDeviceSynchronize();

    cudaStreamWaitEvent(second, never);
    write<<<1, 8, 0, first>>>(data);
    cudaEventRecord(never, first);
    // error stream-race: wrote data[0], and the kernel read
    read<<<1, 1, 0, second>>>(data, out);
    cudaDeviceSynchronize();

    write<<<1, 8, 0, first>>>(data);
    cudaStreamWaitEvent(second, done);
    cudaEventRecord(done, first);
    // error stream-race: came before its event was recorded
    read<<<1, 1, 0, second>>>(data, out);
    cudaDeviceSynchronize();

    write<<<1, 8, 0, loose>>>(data);
    // error stream-race: The kernel read is in the default stream
    read<<<1, 1>>>(data, out);
    cudaDeviceSynchronize();

    cudaMemset(data, 0, 64);
    // error stream-race: The cudaMemset
    write<<<1, 8, 0, loose>>>(data);
    // error stream-race: the cudaFreeAsync
    cudaFreeAsync(data, first);
    cudaFree(out);
}
