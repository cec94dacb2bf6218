#include "silent_failure.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(square_all, bool(int*, int));
