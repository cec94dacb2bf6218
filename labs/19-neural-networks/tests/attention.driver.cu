#include "attention.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(attention,
              void(const float*, const float*, const float*, float*, int, int, int, int));
