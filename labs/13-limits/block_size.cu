// A histogram. The kernel is finished, so leave it as it is. Its launch was chosen on a small card,
// and leaves most of a large one idle.

#include <cudalab/check.hpp>

// Adds to counts[v] the number of values that equal v. Any grid will do, and any block of whole
// warps. Each warp counts in `bins` ints of shared memory of its own, and then the block adds them
// up.
__global__ void count_values(const int* values, int n, int* counts, int bins) {
    extern __shared__ int copies[];
    int warps = blockDim.x / 32;
    for (int k = threadIdx.x; k < warps * bins; k += blockDim.x) copies[k] = 0;
    __syncthreads();

    int* own = copies + threadIdx.x / 32 * bins;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&own[values[i]], 1);
    }
    __syncthreads();

    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) {
        int sum = 0;
        for (int warp = 0; warp < warps; ++warp) sum += copies[warp * bins + bin];
        if (sum != 0) atomicAdd(&counts[bin], sum);
    }
}

// The dynamic shared memory that a block of so many threads needs.
size_t shared_bytes(int threads, int bins) {
    return threads / 32 * bins * sizeof(int);
}

// values has n ints from 0 to bins - 1, and counts has `bins` ints. Both are on the GPU. n is from
// 1 to a billion, and bins from 1 to 2048.
//
// On whatever card this runs, launch the kernel once, with:
//   - a block size, a multiple of 32, that gives it the highest occupancy. A block may have at
//     most 48 KiB of shared memory, which is the default limit;
//   - just as many blocks as the card holds at once. Fewer will do if each value has a thread.
void histogram(const int* values, int n, int* counts, int bins) {
    // TODO: ask the runtime for these two numbers.
    int threads = 128;
    int blocks = 40;
    size_t bytes = shared_bytes(threads, bins);
    CUDA_CHECK_LAUNCH(count_values<<<blocks, threads, bytes>>>(values, n, counts, bins));
}
