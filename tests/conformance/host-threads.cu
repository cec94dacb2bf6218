// Several host threads use the device at once, and each has a last error of its own.
#include <cstdio>
#include <thread>
#include <vector>
__global__ void fill(int* out, int value) {
    out[threadIdx.x] = value * threadIdx.x;
}
int main() {
    int results[3], errors[3];
    std::vector<std::thread> threads;
    for (int i = 0; i < 3; ++i) {
        threads.emplace_back([&, i] {
            int* data;
            cudaMalloc(&data, 64);
            if (i == 1) cudaSetDevice(9);
            fill<<<1, 16>>>(data, i + 2);
            cudaMemcpy(&results[i], data + 15, 4, cudaMemcpyDeviceToHost);
            cudaFree(data);
            errors[i] = cudaGetLastError();
        });
    }
    for (int i = 0; i < 3; ++i) {
        threads[i].join();
        printf("%d %d\n", results[i], errors[i]);
    }
    return cudaGetLastError() + 7;
}
