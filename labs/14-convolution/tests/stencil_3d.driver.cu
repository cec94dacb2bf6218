#include "stencil_3d.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(heat_step, void(const float*, float*, int, int, int, float));
