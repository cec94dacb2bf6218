#include "return_codes.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(swap_via_gpu, cudaError_t(int*, int*, int));
