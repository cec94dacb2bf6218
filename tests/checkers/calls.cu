// Runtime calls with bad arguments, beside the same calls with good ones.
__global__ void nothing() {}
__constant__ int factor;

int main() {
    int host[8] = {};
    int* data;
    int* kept;
    cudaMalloc(&data, 16);
    cudaMalloc(&kept, 40);  // warning leak: The 40 bytes allocated here for kept

    cudaMemcpy(data, host, 16, cudaMemcpyHostToDevice);
    cudaMemcpy(data + 3, host, 4, cudaMemcpyDefault);
    cudaMemcpy(data + 3, host, 8, cudaMemcpyDefault);    // error copy-size: from byte 12 on
    cudaMemcpy(host, data, 32, cudaMemcpyDeviceToHost);  // error copy-size: its source, data,
    cudaMemset(data, 0, 17);                             // error copy-size: has only 16 bytes
    cudaMemcpy(data, host, 16, cudaMemcpyDeviceToHost);  // error copy-direction: source is in host
    cudaMemcpyToSymbol(factor, host, 4);
    cudaMemcpyToSymbol(&factor, host, 4);  // error symbol-misuse: not given a __device__

    nothing<<<dim3(1, 3), dim3(32, 32)>>>();
    nothing<<<1, dim3(32, 33)>>>();    // error bad-launch-config: it has 1056 threads in a block
    nothing<<<dim3(1, 65536), 1>>>();  // error bad-launch-config: its grid is 65536 in y
    nothing<<<1, 1, 50000>>>();        // error bad-launch-config: 50000 bytes of shared memory

    void* huge;
    cudaMalloc(&huge, size_t{1} << 50);  // warning failed-call: cudaErrorMemoryAllocation
    cudaFree(nullptr);
    cudaFree(host);      // error invalid-free: did not come from cudaMalloc
    cudaFree(data + 1);  // error invalid-free: 4 bytes from the start of data
    cudaFree(data);
    cudaFree(data);          // error invalid-free: already freed on line 31
    cudaMemset(data, 0, 4);  // error use-after-free: already freed
}
