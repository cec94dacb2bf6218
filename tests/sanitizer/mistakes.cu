// An answer to round_trip with one mistake for each tool. The overrun is last, because memcheck
// ends the context.

__global__ void race(int* out) {
    __shared__ int words[64];
    words[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = words[63 - threadIdx.x];
}

__global__ void read_unset(const int* in, int* out) {
    out[threadIdx.x] = in[threadIdx.x] + 1;
}

__global__ void leave_self_out() {
    if (threadIdx.x < 17) __syncwarp(0xffff);
}

__global__ void overrun(int* out) {
    out[64] = 1;
}

void square_on_gpu(const int*, int*, int) {
    int* unset = nullptr;
    int* out = nullptr;
    cudaMalloc(&unset, 64 * sizeof(int));
    cudaMalloc(&out, 64 * sizeof(int));
    race<<<1, 64>>>(out);
    read_unset<<<1, 64>>>(unset, out);
    leave_self_out<<<1, 32>>>();
    overrun<<<1, 1>>>(out);
    cudaDeviceSynchronize();
}
