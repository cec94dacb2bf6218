#include "stale_error.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(reverse_on_gpu, cudaError_t(int*, int, size_t));
