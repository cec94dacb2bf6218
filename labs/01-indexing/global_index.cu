// A block holds at most 1024 threads, so a larger job takes several blocks.
// The tests launch exactly one thread for each element, in blocks of various sizes.

__global__ void double_each(const int* in, int* out) {
    // TODO: make i different in every thread of the grid, not just of one block.
    int i = threadIdx.x;
    out[i] = 2 * in[i];
}
