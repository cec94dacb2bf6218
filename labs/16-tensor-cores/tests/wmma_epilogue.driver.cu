#include "wmma_epilogue.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(linear_relu, void(const half*, const half*, const float*, float*, int, int, int));
