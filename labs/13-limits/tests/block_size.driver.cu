#include "block_size.cu"

#include <labkit_driver.cuh>

/// How many blocks of the exercise's kernel one multiprocessor holds, for 1 to 32 warps in each.
void test_blocks_that_fit(int* blocks, int bins) {
    for (int warps = 1; warps <= 32; ++warps) {
        CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &blocks[warps - 1], count_values, warps * 32, warps * bins * sizeof(int)));
    }
}

/// An answer must not keep its first choice for calls with other bins.
void test_histogram_after_another(const int* values, int n, int* counts, int bins) {
    histogram(values, n, counts, 2048);
    histogram(values, n, counts, bins);
}

LABKIT_EXPORT(test_histogram_after_another, void(const int*, int, int*, int));
LABKIT_EXPORT(histogram, void(const int*, int, int*, int));
LABKIT_EXPORT(test_blocks_that_fit, void(int*, int));
