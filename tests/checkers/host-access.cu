// The host and the device take turns at memory that both can reach, or fail to.
#include <cassert>

__global__ void copy(const int* in, int* out) {
    *out = *in;
}

int main() {
    int *in, *out, *pinned, *device;
    float time;
    cudaEvent_t start, stop;
    cudaMallocManaged(&in, 8);
    cudaMallocManaged(&out, 8);
    cudaMallocHost(&pinned, 4);
    cudaMalloc(&device, 4);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);

    *in = 5;
    copy<<<1, 1>>>(in, out);
    assert(*in == 5);  // warning missing-sync: crashes on Windows and in WSL2
    out[1] = 2;
    cudaDeviceSynchronize();
    assert(*out == 5);

    cudaEventRecord(start);
    copy<<<1, 1>>>(in, out);
    cudaEventRecord(stop);
    *in = 6;  // error missing-sync: changed in without waiting for the kernel copy
    // error missing-sync: used out without waiting
    const int early = *out;
    cudaEventElapsedTime(&time, start, stop);  // error missing-sync: the stop event
    cudaEventSynchronize(stop);
    assert(cudaEventElapsedTime(&time, start, stop) == cudaSuccess && time > 0);

    cudaMemcpyAsync(device, pinned, 4, cudaMemcpyHostToDevice);
    *pinned = early;   // error missing-sync: the cudaMemcpyAsync
    cudaFree(pinned);  // error invalid-free: needs cudaFreeHost
    cudaDeviceReset();
    return *in;  // error use-after-free: Host code used in after it was freed
}
