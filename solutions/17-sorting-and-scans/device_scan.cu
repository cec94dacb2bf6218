// Reduce, then scan: add up each tile, scan those totals, and scan each tile from its offset.
#include <cudalab/check.hpp>

constexpr int THREADS = 128;
// An odd number, so that lanes which read every 7th float of the tile have no bank conflicts.
constexpr int PER_THREAD = 7;
constexpr int TILE = THREADS * PER_THREAD;

// The first half of Blelloch's scan. Thread 0 makes the last addition, which leaves the total in
// the last element.
__device__ void up_sweep(float* tree) {
    for (int stride = 1; stride < THREADS; stride *= 2) {
        __syncthreads();
        int right = (threadIdx.x + 1) * 2 * stride - 1;
        if (right < THREADS) tree[right] += tree[right - stride];
    }
}

// The second half. Whatever the root starts with reaches every element, so the offset is free.
__device__ void down_sweep(float* tree, float offset) {
    if (threadIdx.x == 0) tree[THREADS - 1] = offset;
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        int right = (threadIdx.x + 1) * 2 * stride - 1;
        if (right < THREADS) {
            float left_sum = tree[right - stride];
            tree[right - stride] = tree[right];
            tree[right] += left_sum;
        }
        __syncthreads();
    }
}

__global__ void sum_tiles(const float* values, int n, float* totals) {
    __shared__ float tree[THREADS];
    int t = threadIdx.x;
    int first = blockIdx.x * TILE + t;
    float sum = 0;
    for (int k = 0; k < PER_THREAD; ++k) {
        if (first + k * THREADS < n) sum += values[first + k * THREADS];
    }
    tree[t] = sum;
    up_sweep(tree);
    if (t == 0) totals[blockIdx.x] = tree[THREADS - 1];
}

// A block reads its whole tile before it writes, so `sums` may be the same array as `values`.
__global__ void scan_tiles(const float* values, int n, const float* offsets, float* sums) {
    __shared__ float tile[TILE];
    __shared__ float tree[THREADS];
    int t = threadIdx.x;
    int first = blockIdx.x * TILE + t;
    // Global memory wants neighbouring lanes on neighbouring values...
    for (int k = 0; k < PER_THREAD; ++k) {
        tile[t + k * THREADS] = first + k * THREADS < n ? values[first + k * THREADS] : 0;
    }
    __syncthreads();

    // ...but the scan wants a run of values for each thread. Only the runs' sums go in the tree.
    float* run = &tile[t * PER_THREAD];
    float sum = 0;
    for (int k = 0; k < PER_THREAD; ++k) sum += run[k];
    tree[t] = sum;
    up_sweep(tree);
    down_sweep(tree, blockIdx.x == 0 ? 0 : offsets[blockIdx.x]);

    sum = tree[t];
    for (int k = 0; k < PER_THREAD; ++k) {
        float value = run[k];
        run[k] = sum;
        sum += value;
    }
    __syncthreads();
    for (int k = 0; k < PER_THREAD; ++k) {
        if (first + k * THREADS < n) sums[first + k * THREADS] = tile[t + k * THREADS];
    }
}

void exclusive_scan(const float* values, int n, float* sums, float* scratch) {
    if (n == 0) return;
    int tiles = (n + TILE - 1) / TILE;
    if (tiles > 1) {
        CUDA_CHECK_LAUNCH(sum_tiles<<<tiles, THREADS>>>(values, n, scratch));
        // The totals may fill many tiles too. The next level uses the scratch space after them.
        exclusive_scan(scratch, tiles, scratch, scratch + tiles);
    }
    CUDA_CHECK_LAUNCH(scan_tiles<<<tiles, THREADS>>>(values, n, scratch, sums));
}
