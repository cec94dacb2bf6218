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

void histogram(const int* values, int n, int* counts, int bins) {
    // Try every block size, and keep the one with the most threads on a multiprocessor. The runtime
    // knows the kernel's registers, but not its dynamic shared memory. If a block is too large to
    // launch, the answer is 0 blocks. Of two equal sizes the larger wins, since each block ends
    // with its own atomics in global memory.
    int threads = 0;
    int blocks_each = 0;
    for (int size = 32; size <= 1024; size += 32) {
        int fit = 0;
        CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, count_values, size,
                                                                 shared_bytes(size, bins)));
        if (fit * size >= blocks_each * threads) {
            threads = size;
            blocks_each = fit;
        }
    }

    int device = 0;
    int multiprocessors = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));

    // One full wave. A further block would only have more bins to clear and to add up.
    int blocks = blocks_each * multiprocessors;
    size_t bytes = shared_bytes(threads, bins);
    CUDA_CHECK_LAUNCH(count_values<<<blocks, threads, bytes>>>(values, n, counts, bins));
}
