// A local array is overrun, threads race where no barrier would help, one kernel races with two
// others, and a kernel gets a host pointer.
__global__ void gather(int* out) {
    int recent[4] = {};
    recent[threadIdx.x / 16 + blockIdx.x] = 1;
    out[blockIdx.x * 64 + threadIdx.x] = recent[0];
}

__global__ void spread(int* out) {
    out[threadIdx.x] = 0;
    out[threadIdx.x + 16] = 1;
    out[threadIdx.x + 32] = 2;
    out[threadIdx.x + 48] = 3;
    out[threadIdx.x + 64] = 4;
    out[threadIdx.x + 80] = 5;
    out[threadIdx.x + 96] = 6;
    out[threadIdx.x + 112] = 7;
}

__global__ void count(int* totals) {
    totals[blockIdx.x] += 1;
    if (threadIdx.x == 0) totals[2] = blockIdx.x;
}

__global__ void fill(int* half) {
    half[threadIdx.x] = 1;
}

__global__ void sum(const int* data, int* out) {
    out[threadIdx.x] = data[threadIdx.x] + data[threadIdx.x + 32];
}

__global__ void copy(const int* from, int* to) {
    if (threadIdx.x >= 40) to[threadIdx.x] = from[threadIdx.x];
}

int main() {
    int *data, *out, on_host[64] = {};
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMalloc(&out, 128 * sizeof(int));
    gather<<<2, 64>>>(out);
    spread<<<1, 16>>>(out);
    count<<<2, 2>>>(out);
    cudaStream_t streams[3];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    for (int half = 0; half < 2; ++half) fill<<<1, 32, 0, streams[half]>>>(data + 32 * half);
    sum<<<1, 32, 0, streams[2]>>>(data, out);
    copy<<<1, 64>>>(on_host, out);
    cudaDeviceSynchronize();
}
