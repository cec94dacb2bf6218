#include "launch_error.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(fill_with_indices, cudaError_t(int*, int, int));
