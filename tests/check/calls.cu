// Built with NDEBUG, like every program here, to show that the checks stay on.
#include <cudalab/check.hpp>

int evaluations = 0;

template <typename, typename>
cudaError_t counted(cudaError_t result) {
    ++evaluations;
    return result;
}

struct Owner {
    ~Owner() { CUDA_CHECK_NOTHROW(cudaSetDevice(99)); }
};

int main() {
    CUDA_CHECK(counted<int, int>(cudaSuccess));
    try {
        if (evaluations == 1)
            CUDA_CHECK(counted<int, int>(cudaErrorNoDevice));
        else
            printf("the else was taken\n");
    } catch (const std::exception& error) {
        printf("%s\nevaluations: %d\n", error.what(), evaluations);
    }

    void* memory = nullptr;
    try {
        const Owner throws_nothing_while_unwinding;
        CUDA_CHECK(cudaMalloc(&memory, size_t{1} << 50));
    } catch (const cudalab::CudaError& error) {
        printf("%s\n", error.what());
        printf("code %d, call %s, file %s, line %d, sticky %d\n", error.code(), error.call(),
               error.file(), error.line(), error.sticky());
    }
    printf("left behind: %s\n", cudaGetErrorName(cudaGetLastError()));
    printf("returned: %d\n", CUDA_CHECK_NOTHROW(cudaErrorCudartUnloading));
}
