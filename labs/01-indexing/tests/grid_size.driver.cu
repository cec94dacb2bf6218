#include "grid_size.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(negate_all, void(int*, int));
