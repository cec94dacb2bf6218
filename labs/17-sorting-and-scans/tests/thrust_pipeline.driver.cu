#include "thrust_pipeline.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(total_by_account, int(const int*, const int*, int, int*, int*));
