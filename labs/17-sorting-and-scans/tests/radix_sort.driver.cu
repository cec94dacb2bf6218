#include "radix_sort.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(radix_sort, void(int*, int, int*));
