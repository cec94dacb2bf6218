#include "convolve_2d.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(convolve, void(const float*, float*, int, int, const float*, int));
