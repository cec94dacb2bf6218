#include "flash_attention.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(flash_attention,
              void(const float*, const float*, const float*, float*, int, int, int));
