constexpr int FREE = -1;

__global__ void claim_slots(const int* wanted, int n, int* owners, int* won) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int previous = atomicCAS(&owners[wanted[i]], FREE, i);
        // The result is what the slot held before. Only one thread can find it still free, and
        // that thread's swap is the one that happened. The rest find the winner's index.
        if (previous == FREE) {
            won[i] = 1;
        } else {
            won[i] = 0;
        }
    }
}
