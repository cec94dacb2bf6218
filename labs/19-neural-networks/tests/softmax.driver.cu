#include "softmax.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(softmax, void(const float*, float*, int, int));
