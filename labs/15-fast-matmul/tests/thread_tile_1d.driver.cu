#include "thread_tile_1d.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(matmul, void(const float*, const float*, float*, int, int, int));
