__global__ void find_first(const int* values, int n, int target, int* first) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] == target) {
        // Comparing and storing are one step, so a larger index can never overwrite a smaller.
        // The minimum is the same in whatever order the threads arrive.
        atomicMin(first, i);
    }
}
