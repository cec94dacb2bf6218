// Find the lowest index at which target occurs. On a CPU the first match that you meet is the
// answer, but threads meet theirs in no particular order.

// *first starts at n, and stays so if there is no match.
__global__ void find_first(const int* values, int n, int target, int* first) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] == target) {
        // TODO: this test and this store can be interrupted by another thread's.
        if (i < *first) {
            *first = i;
        }
    }
}
