#include "vector_matmul.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(matmul, void(const float*, const float*, float*, int, int, int));
