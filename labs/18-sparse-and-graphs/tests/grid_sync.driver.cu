#include "grid_sync.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(diffuse, void(float*, float*, int, int));
