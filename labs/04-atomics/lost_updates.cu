// This should count the values that equal target. With hundreds of matches, a GPU reports
// only a handful.

// *count starts at 0. The tests use blocks of various sizes, down to one thread.
__global__ void count_matches(const int* values, int n, int target, int* count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] == target) {
        // TODO: make every match count.
        *count += 1;
    }
}
