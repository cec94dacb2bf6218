#include "tiled_convolution.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(convolve_7x7, void(const float*, float*, int, int, const float*));
