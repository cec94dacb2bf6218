#include "clear_first.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(survey_rolls, void(const int*, int, int*, int*));
