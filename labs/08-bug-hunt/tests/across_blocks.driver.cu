#include "across_blocks.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(spread_heat, void(int*, int, int));
