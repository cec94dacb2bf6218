__global__ void count_matches(const int* values, int n, int target, int* count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] == target) {
        // The read, the addition and the write happen as one step, so no other thread can slip
        // in between them. The function updates the memory itself: do not assign its result.
        atomicAdd(count, 1);
    }
}
