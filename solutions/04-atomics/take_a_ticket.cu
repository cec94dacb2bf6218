__global__ void keep_positive(const int* values, int n, int* list, int capacity, int* count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] > 0) {
        // The result is the count just before this thread's addition, so no two threads get the
        // same one. Reading *count afterwards would see other threads' additions as well.
        int slot = atomicAdd(count, 1);
        // The slot is this thread's alone, so a plain store will do.
        if (slot < capacity) {
            list[slot] = values[i];
        }
    }
}
