#include "constant_filter.cu"

#include <cudalab/check.hpp>
#include <labkit_driver.cuh>

/// Makes two calls, with new weights in the same array for the second.
void test_convolving_twice(const float* in, float* out, int width, int height, float* filter,
                           const float* second_filter) {
    convolve(in, out, width, height, filter, 3);
    CUDA_CHECK(cudaDeviceSynchronize());
    CUDA_CHECK(cudaMemcpy(filter, second_filter, 49 * sizeof(float), cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaDeviceSynchronize());
    convolve(in, out, width, height, filter, 3);
}

LABKIT_EXPORT(test_convolving_twice, void(const float*, float*, int, int, float*, const float*));
LABKIT_EXPORT(convolve, void(const float*, float*, int, int, const float*, int));
