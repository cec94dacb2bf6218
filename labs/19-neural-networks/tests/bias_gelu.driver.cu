#include "bias_gelu.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(bias_gelu_on_cpu, void(const float*, const float*, double*, int, int));
LABKIT_EXPORT(is_close, bool(double, double, double, double));
LABKIT_EXPORT(bias_gelu, void(const float*, const float*, float*, int, int));
