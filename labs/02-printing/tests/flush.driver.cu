#include "flush.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(run_announcements, void(int));
