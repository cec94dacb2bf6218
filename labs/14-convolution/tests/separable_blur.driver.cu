#include "separable_blur.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(blur, void(const float*, float*, float*, int, int));
