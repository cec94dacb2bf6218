// Small overruns are reported, and as on a GPU they do not end the kernel.
#include <cassert>

__device__ int table[4];

__global__ void overruns(int* data, int n, char* bytes) {
    __shared__ int tile[8];
    int t = threadIdx.x;
    // error global-out-of-bounds: Thread 6 of block 0 wrote data[6], but data has 24 bytes
    data[t] = 1;
    // error global-out-of-bounds: read data[-1]
    if (t == 0) data[0] = data[n - 7];
    // error global-out-of-bounds: table[4], but table has 4 elements (0 to 3).
    if (t == 4) atomicAdd(&table[t], 1);
    // error shared-out-of-bounds: Thread 7 of block 0 wrote tile[8]
    tile[t + 1] = t;
    // error global-out-of-bounds: room for 1 element of 4 bytes each
    if (t == 1) reinterpret_cast<int*>(bytes)[1] = 0;
}

__global__ void stays_inside(int* data, int n, char* bytes) {
    int* end = data + n;
    end[-1] = 1;
    (data - 100)[100] = 2;
    bytes[5] = 3;
    table[3] = 4;
}

int main() {
    int* data;
    char* bytes;
    cudaMalloc(&data, 6 * sizeof(int));
    cudaMalloc(&bytes, 6);
    stays_inside<<<1, 1>>>(data, 6, bytes);
    overruns<<<1, 8>>>(data, 6, bytes);
    assert(cudaDeviceSynchronize() == cudaSuccess);
    cudaFree(data);
    cudaFree(bytes);
}
