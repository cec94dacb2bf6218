// Each block makes an exclusive scan of the values of its own threads: before[i] is the sum of the
// values in i's block that come before values[i]. For a block's first thread, that is 0.
//
// The tests launch a thread for each value. A block can have any size from 1 to 1024, and the last
// block may reach past n. As in block_sum, no thread may take more than 200 steps.

constexpr int MOST_THREADS = 1024;

__global__ void scan_blocks(const int* values, int n, int* before) {
    __shared__ int sums[MOST_THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    // TODO: put the block's values in sums, and add from 1 place back, then 2, then 4, and so on.
}
