// This is take_a_ticket, for a table. Each row's positive values go to the front of the same row of
// lists, in any order, with no gaps. counts[row] starts at 0, and ends as how many there are.
//
// It is right already, but every thread that keeps a value queues at its row's counter. Make at
// most one atomic for each warp, and none for a warp that keeps nothing.
//
// The width is a multiple of 32, so a warp never spans two rows. The last row stops short at n. The
// tests launch a thread for each value, in blocks of a multiple of 32 threads.

constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void keep_positive(const int* values, int n, int width, int* lists, int* counts) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int row = i / width;
    int value = i < n ? values[i] : 0;
    // TODO: let one lane take the tickets for its whole warp, and share them out.
    if (value > 0) {
        int slot = atomicAdd(&counts[row], 1);
        lists[row * width + slot] = value;
    }
}
