#include "tiled_convolution.cu"

#include <cudalab/check.hpp>
#include <labkit_driver.cuh>

/// Makes two calls, with new weights in the same array for the second.
void test_convolving_twice(const float* in, float* out, int width, int height, float* filter,
                           const float* second_filter) {
    convolve_7x7(in, out, width, height, filter);
    CUDA_CHECK(cudaDeviceSynchronize());
    CUDA_CHECK(cudaMemcpy(filter, second_filter, 49 * sizeof(float), cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaDeviceSynchronize());
    convolve_7x7(in, out, width, height, filter);
}

LABKIT_EXPORT(test_convolving_twice, void(const float*, float*, int, int, float*, const float*));
LABKIT_EXPORT(convolve_7x7, void(const float*, float*, int, int, const float*));
