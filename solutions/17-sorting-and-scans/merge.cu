// The same search at two levels. A block finds its part of each input, and copies those to shared
// memory. Each thread then finds its own part there, so every global load and store of the merge
// itself is coalesced.
constexpr int THREADS = 256;
constexpr int PER_THREAD = 7;
constexpr int TILE = THREADS * PER_THREAD;

// How many of the first k outputs come from a.
__device__ int co_rank(int k, const int* a, int m, const int* b, int n) {
    // b can supply at most n of them, and a at most m. These limits also keep both reads below in
    // bounds, even if an input is empty.
    int low = max(0, k - n);
    int high = min(k, m);
    while (low < high) {
        int i = low + (high - low) / 2;
        // If a[i] goes before the last value that would be taken from b, then i is too small.
        // It goes first on a tie as well, just as in the loop of the kernel.
        if (a[i] <= b[k - i - 1]) {
            low = i + 1;
        } else {
            high = i;
        }
    }
    return low;
}

__global__ void merge(const int* a, int m, const int* b, int n, int* merged, int* origins) {
    __shared__ int cuts[2];
    __shared__ int tile[TILE];   // The block's part of a, and then its part of b.
    __shared__ int order[TILE];  // For each output, an index into `tile`.
    int t = threadIdx.x;
    int first = blockIdx.x * TILE;
    int size = min(TILE, m + n - first);
    if (t < 2) cuts[t] = co_rank(first + t * size, a, m, b, n);
    __syncthreads();

    int a_start = cuts[0];
    int a_size = cuts[1] - a_start;
    int b_start = first - a_start;
    for (int at = t; at < size; at += THREADS) {
        tile[at] = at < a_size ? a[a_start + at] : b[b_start + at - a_size];
    }
    __syncthreads();

    // The search tells each thread where it starts, so no thread has to wait for another.
    int start = t * PER_THREAD;
    int i = co_rank(start, tile, a_size, tile + a_size, size - a_size);
    int j = a_size + start - i;
    for (int k = start; k < min(start + PER_THREAD, size); ++k) {
        bool takes_a = j == size || (i != a_size && tile[i] <= tile[j]);
        order[k] = takes_a ? i++ : j++;
    }
    __syncthreads();

    for (int k = t; k < size; k += THREADS) {
        int at = order[k];
        merged[first + k] = tile[at];
        origins[first + k] = at < a_size ? a_start + at : m + b_start + at - a_size;
    }
}
