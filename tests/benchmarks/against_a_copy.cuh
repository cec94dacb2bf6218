/// @file
/// Times kernels that fill an array, checks what they leave there, and compares them with a copy.
#pragma once

#include <cstdio>
#include <labkit_timing.cuh>

template <typename T>
__global__ void count_far_apart(const T* first, const T* second, size_t n, T most, int* count) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n && !(first[i] - second[i] <= most && second[i] - first[i] <= most))
        atomicAdd(count, 1);
}

/// Ends the program if two arrays differ, since a fast kernel that is wrong must not be reported.
template <typename T>
void require_close(const char* name, const T* expected, const T* actual, size_t n, T most = 0) {
    const auto count = labkit::zeros_on_device<int>(1);
    CUDA_CHECK_LAUNCH(
        count_far_apart<<<n / 256 + 1, 256>>>(expected, actual, n, most, count.get()));
    int wrong = 0;
    CUDA_CHECK(cudaMemcpy(&wrong, count.get(), sizeof wrong, cudaMemcpyDeviceToHost));
    if (wrong == 0) return;
    std::fprintf(stderr, "%s: %d elements are wrong\n", name, wrong);
    std::exit(1);
}

/// The bandwidth of a device-to-device copy, which no kernel that streams its arrays can pass by
/// much.
class CopyYardstick {
public:
    CopyYardstick(float* to, const float* from, size_t n) {
        cudaDeviceProp card{};
        CUDA_CHECK(cudaGetDeviceProperties(&card, 0));
        std::printf("%s\n", card.name);
        const double milliseconds = labkit::median_milliseconds([&] {
            CUDA_CHECK(cudaMemcpyAsync(to, from, n * sizeof(float), cudaMemcpyDeviceToDevice));
        });
        bytes_per_millisecond_ = 2.0 * n * sizeof(float) / milliseconds;
        report("device-to-device copy", milliseconds, 2.0 * n * sizeof(float));
    }

    /// @param bytes Those that the task needs, read and written.
    void report(const char* name, double milliseconds, double bytes) const {
        std::printf("%-44s %8.3f ms %6.0f GB/s %4.0f%% of the copy\n", name, milliseconds,
                    bytes / milliseconds / 1e6,
                    100 * bytes / milliseconds / bytes_per_millisecond_);
    }

private:
    double bytes_per_millisecond_;
};
