#include "half_copied.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(to_mono, void(const float*, float*, int));
