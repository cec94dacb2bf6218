// Stream-ordered allocation, host functions, and polling a stream.
#include <cstdio>
__global__ void fill(int* data, int value) {
    data[threadIdx.x] = value + threadIdx.x;
}
int main() {
    cudaStream_t stream;
    int *result, *scratch;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMallocHost(&result, 4);
    for (int round = 1; round <= 3; ++round) {
        cudaMallocAsync(&scratch, 128, stream);
        fill<<<1, 32, 0, stream>>>(scratch, round * 100);
        cudaMemcpyAsync(result, scratch + 31, 4, cudaMemcpyDeviceToHost, stream);
        cudaFreeAsync(scratch, stream);
        cudaLaunchHostFunc(
            stream, [](void* value) { printf("got %d\n", *static_cast<int*>(value)); }, result);
    }
    cudaMemsetAsync(result, 0, 4, stream);
    while (cudaStreamQuery(stream) == cudaErrorNotReady) {
    }
    printf("then %d, and %s\n", *result, cudaGetErrorName(cudaGetLastError()));
    cudaFreeHost(result);
    cudaStreamDestroy(stream);
}
