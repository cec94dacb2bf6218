constexpr int MOST_THREADS = 1024;

__global__ void scan_blocks(const int* values, int n, int* before) {
    __shared__ int sums[MOST_THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    int own = i < n ? values[i] : 0;

    // Each round doubles how many values a sum covers, until it reaches back to the first.
    int sum = own;
    for (int distance = 1; distance < blockDim.x; distance *= 2) {
        sums[t] = sum;
        // Nobody reads until everybody has written...
        __syncthreads();
        if (t >= distance) {
            sum += sums[t - distance];
        }
        // ...and nobody writes again until everybody has read.
        __syncthreads();
    }

    // The sum includes the thread's own value, which an exclusive scan leaves out.
    if (i < n) {
        before[i] = sum - own;
    }
}
