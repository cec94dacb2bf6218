#include <cudalab/check.hpp>

__global__ void store(int* out, int value) {
    *out = value;
}

template <typename Action>
void attempt(Action action) {
    try {
        action();
        printf("no error\n");
    } catch (const cudalab::CudaError& error) {
        printf("%s\n", error.what());
    }
}

int main() {
    int* out = nullptr;
    int launches = 0;
    CUDA_CHECK(cudaMalloc(&out, sizeof(int)));
    attempt([&] { CUDA_CHECK_LAUNCH(store<<<1, 2000>>>(out, ++launches)); });
    cudaSetDevice(99);
    attempt([&] { CUDA_CHECK_LAUNCH(store<<<1, 1>>>(out, ++launches)); });
    attempt([&] { CUDA_CHECK_LAUNCH_SYNC(store<<<1, 1>>>(out, ++launches)); });
    printf("launches: %d\n", launches);

    attempt([&] { CUDA_CHECK_LAUNCH(store<<<1, 1>>>(nullptr, 1)); });
    attempt([&] { CUDA_CHECK(cudaMemcpy(&launches, out, 4, cudaMemcpyDeviceToHost)); });
}
