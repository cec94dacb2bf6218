#include "async_error.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(run_pipeline, int(int*, const int*, const int*, const int*, int*, int));
