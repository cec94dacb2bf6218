/// @file
/// Lets a benchmark refuse to report a fast kernel that is wrong.
#pragma once

#include <cstdio>
#include <labkit_timing.cuh>

template <typename T>
std::vector<T> downloaded(const T* array, size_t n) {
    std::vector<T> values(n);
    CUDA_CHECK(cudaMemcpy(values.data(), array, n * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
}

template <typename T>
labkit::OnDevice<T> uploaded(const std::vector<T>& values) {
    auto array = labkit::zeros_on_device<T>(values.size());
    CUDA_CHECK(
        cudaMemcpy(array.get(), values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return array;
}

inline void require(bool is_right, const char* subject) {
    if (is_right) return;
    std::fprintf(stderr, "%s gave wrong results\n", subject);
    std::exit(1);
}

inline void print_card() {
    cudaDeviceProp card{};
    CUDA_CHECK(cudaGetDeviceProperties(&card, 0));
    std::printf("%s\n", card.name);
}
