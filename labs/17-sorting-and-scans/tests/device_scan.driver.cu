#include "device_scan.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(exclusive_scan, void(const float*, int, float*, float*));
