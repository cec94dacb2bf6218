#include "pipeline.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(transform_in_chunks, void(const int*, int*, int, int*, int*, int));
