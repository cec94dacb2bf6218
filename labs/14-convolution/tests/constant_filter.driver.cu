#include "constant_filter.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(convolve, void(const float*, float*, int, int, const float*, int));
