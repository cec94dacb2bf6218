#include "round_trip.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(square_on_gpu, void(const int*, int*, int));
