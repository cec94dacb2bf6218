// Each block adds up the values of its own threads, and stores the total in sums[blockIdx.x].
//
// sums starts unset. The tests launch a thread for each value. A block can have any size from 1 to
// 1024, odd sizes included, and the last block may reach past n.
//
// Share the adding out. No thread may take more than 200 steps, where a step is a memory access, a
// barrier or a shuffle. If you use atomics, make no more of them than there are warps.

constexpr int MOST_THREADS = 1024;

__global__ void sum_blocks(const int* values, int n, int* sums) {
    __shared__ int partial[MOST_THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    // TODO: put the block's values in partial, and fold it in half until one value is left.
}
