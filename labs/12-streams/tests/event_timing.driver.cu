#include "event_timing.cu"

#include <cudalab/check.hpp>
#include <labkit_driver.cuh>

float time_cube(const int* in, int* out, int n) {
    cudaStream_t stream;
    cudaEvent_t earlier_work;
    CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CUDA_CHECK(cudaEventCreate(&earlier_work));
    CUDA_CHECK(cudaEventRecord(earlier_work, stream));
    float milliseconds = time_cube(in, out, n, stream);
    CUDA_CHECK(cudaEventDestroy(earlier_work));
    CUDA_CHECK(cudaStreamDestroy(stream));
    return milliseconds;
}
LABKIT_EXPORT(time_cube, float(const int*, int*, int));
