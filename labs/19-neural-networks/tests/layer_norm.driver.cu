#include "layer_norm.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(layer_norm, void(const float*, const float*, const float*, float*, int, int, float));
