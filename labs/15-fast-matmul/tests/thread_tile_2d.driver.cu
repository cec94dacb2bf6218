#include "thread_tile_2d.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(matmul, void(const float*, const float*, float*, int, int, int));
