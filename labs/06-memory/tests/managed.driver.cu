#include "managed.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(last_position, int(const int*, const int*, int, int));
