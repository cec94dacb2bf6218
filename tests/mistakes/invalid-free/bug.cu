#include <cstdio>

template <typename T>
struct Buffer {
    T* ptr;
    explicit Buffer(int n) { cudaMalloc(&ptr, n * sizeof(T)); }
    Buffer(const Buffer&) = delete;
    ~Buffer() { cudaFree(ptr); }
};

__global__ void triangular(int* out) {
    int k = threadIdx.x + 1;
    out[threadIdx.x] = k * (k + 1) / 2;
}

int nthTriangular(int n) {
    Buffer<int> numbers(n);
    triangular<<<1, n>>>(numbers.ptr);
    int last = 0;
    cudaMemcpy(&last, numbers.ptr + n - 1, sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(numbers.ptr);
    return last;
}

int main() {
    printf("%d\n", nthTriangular(100));
    return 0;
}
