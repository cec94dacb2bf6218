// Add the values up in groups of 32: totals[w] is the sum of values[32 * w] to values[32 * w + 31].
// The last group may be shorter.
//
// totals has (n + 31) / 32 elements, and starts unset. The tests launch a thread for each value, in
// blocks of a multiple of 32 threads. Each thread reads only its own value. Use neither shared
// memory nor atomics, and at most 20 shuffles in a thread.

constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void sum_groups(const int* values, int n, int* totals) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: let each warp add up its values, and have one of its lanes store the total.
}
