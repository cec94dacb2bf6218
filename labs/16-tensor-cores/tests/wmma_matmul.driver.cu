#include "wmma_matmul.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(matmul, void(const half*, const half*, float*, int, int, int));
