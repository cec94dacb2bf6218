#include "grid_argmax.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(argmax, int(const int*, int, int));
