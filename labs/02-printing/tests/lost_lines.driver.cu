#include "lost_lines.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(print_lines, void(int));
