#include "compact.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(compact, int(const int*, int, int*));
