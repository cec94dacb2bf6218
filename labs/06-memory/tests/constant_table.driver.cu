#include "constant_table.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(evaluate_polynomial, void(const int*, int, const int*, int*, int));
