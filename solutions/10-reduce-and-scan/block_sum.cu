constexpr int MOST_THREADS = 1024;

__global__ void sum_blocks(const int* values, int n, int* sums) {
    __shared__ int partial[MOST_THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    // A spare thread brings a 0, which changes no sum. After this line, n no longer matters.
    partial[t] = i < n ? values[i] : 0;

    int left = blockDim.x;
    while (left > 1) {
        // Each round reads what other threads wrote just before it. All threads wait here, even
        // those that have nothing more to add.
        __syncthreads();
        // Round up. Of an odd number, the middle one has no partner, and stays for the next round.
        int half = (left + 1) / 2;
        if (t + half < left) {
            partial[t] += partial[t + half];
        }
        left = half;
    }

    // Thread 0 made the last addition itself, so it needs no barrier to see the result.
    if (t == 0) {
        sums[blockIdx.x] = partial[0];
    }
}
