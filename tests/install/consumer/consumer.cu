#include <cstdio>
#include <cudalab/check.hpp>

int main() {
    try {
        CUDA_CHECK(cudaErrorMemoryAllocation);
    } catch (const std::exception& error) {
        std::puts(error.what());
    }
}
