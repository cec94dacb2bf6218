#include "bfs_frontier.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(bfs, void(const int*, const int*, int, int, int*));
