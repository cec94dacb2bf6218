#include <cstdio>
#include <cudalab/check.hpp>

#include "numbers.h"
#include "scale.cuh"

int main(int argc, char** argv) {
    static float numbers[most_numbers];
    float factor = 0;
    const int count = argc == 3 ? read_numbers(argv[1], numbers) : -1;
    if (count == -1 || std::scanf("%f", &factor) != 1) {
        std::fprintf(stderr, "Give a file to read and a file to write, and a factor on stdin.\n");
        return 1;
    }

    const size_t bytes = count * sizeof(float);
    float* on_device = nullptr;
    CUDA_CHECK(cudaMalloc(&on_device, bytes));
    CUDA_CHECK(cudaMemcpy(on_device, numbers, bytes, cudaMemcpyHostToDevice));
    scale<<<count / 256 + 1, 256>>>(on_device, count, factor);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(numbers, on_device, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(on_device));

    write_numbers(argv[2], numbers, count);
    std::printf("%d numbers\n", count);
}
