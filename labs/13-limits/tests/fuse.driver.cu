#include "fuse.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(mix, void(const float*, const float*, float*, int, float, float));
