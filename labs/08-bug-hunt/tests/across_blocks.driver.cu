#include "across_blocks.cu"

#include <labkit_driver.cuh>

LABKIT_EXPORT(spread_heat, void(int*, int, int));

// For a rod that is too long to pass in. Only the launches are judged, so it needs no values.
void spread_heat_on_a_new_rod(int n, int steps) {
    int* heat = nullptr;
    cudaMalloc(&heat, n * sizeof(int));
    spread_heat(heat, n, steps);
    cudaFree(heat);
}
LABKIT_EXPORT(spread_heat_on_a_new_rod, void(int, int));
