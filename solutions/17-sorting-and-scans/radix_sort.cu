// Four passes of eight bits, from the lowest digit up. Each pass counts, scans and scatters.
#include <climits>
#include <cudalab/check.hpp>

constexpr int BITS = 8;
constexpr int DIGITS = 1 << BITS;
constexpr int THREADS = DIGITS;  // So thread d can look after digit d.
constexpr int WARPS = THREADS / 32;
constexpr int PER_THREAD = 16;
constexpr int TILE = THREADS * PER_THREAD;
constexpr unsigned ALL_LANES = 0xffffffff;

// With its sign bit flipped, INT_MIN is the smallest unsigned and INT_MAX is the largest.
__device__ int digit_of(int key, int shift) {
    return (key ^ 0x80000000u) >> shift & (DIGITS - 1);
}

// An exclusive scan of one block. Every thread must call it.
__device__ int sum_before(int value) {
    __shared__ int of_warps[WARPS];
    int lane = threadIdx.x % 32;
    int warp = threadIdx.x / 32;
    int sum = value;
    for (int distance = 1; distance <= 16; distance *= 2) {
        int earlier = __shfl_up_sync(ALL_LANES, sum, distance);
        if (lane >= distance) sum += earlier;
    }
    if (lane == 31) of_warps[warp] = sum;
    __syncthreads();
    for (int w = 0; w < warp; ++w) sum += of_warps[w];
    return sum - value;
}

__global__ void scan_blocks(int* counts, int n, int* totals) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    int count = i < n ? counts[i] : 0;
    int before = sum_before(count);
    if (i < n) counts[i] = before;
    if (threadIdx.x == THREADS - 1) totals[blockIdx.x] = before + count;
}

__global__ void add_offsets(int* counts, int n, const int* offsets) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) counts[i] += offsets[blockIdx.x];
}

// There is only one count for 16 keys, so a simple scan will do. It uses the space after them.
void scan_in_place(int* counts, int n) {
    int blocks = (n + THREADS - 1) / THREADS;
    int* totals = counts + n;
    CUDA_CHECK_LAUNCH(scan_blocks<<<blocks, THREADS>>>(counts, n, totals));
    if (blocks == 1) return;
    scan_in_place(totals, blocks);
    CUDA_CHECK_LAUNCH(add_offsets<<<blocks, THREADS>>>(counts, n, totals));
}

// The table has a row for each digit and a column for each tile, which is the order of the output.
__global__ void count_digits(const int* keys, int n, int shift, int* counts) {
    __shared__ int histogram[DIGITS];
    int t = threadIdx.x;
    histogram[t] = 0;
    __syncthreads();
    for (int k = 0; k < PER_THREAD; ++k) {
        int i = blockIdx.x * TILE + k * THREADS + t;
        if (i < n) atomicAdd(&histogram[digit_of(keys[i], shift)], 1);
    }
    __syncthreads();
    counts[t * gridDim.x + blockIdx.x] = histogram[t];
}

// How many keys with this digit the warp has met before this one: in earlier calls, which `seen`
// counts, and in lower lanes. Unlike an atomic's tickets, this keeps their order.
__device__ int rank_in_warp(int digit, int* seen) {
    // Each vote removes the lanes whose digit differs from ours in one bit.
    unsigned peers = ALL_LANES;
    for (int bit = 0; bit < BITS; ++bit) {
        bool is_set = digit >> bit & 1;
        unsigned votes = __ballot_sync(ALL_LANES, is_set);
        peers &= is_set ? votes : ~votes;
    }
    int lane = threadIdx.x % 32;
    int rank = seen[digit] + __popc(peers & ((1u << lane) - 1));
    __syncwarp();
    if (peers >> lane == 1) seen[digit] = rank + 1;  // Only the highest of the peers.
    __syncwarp();
    return rank;
}

// Sorts the tile by its digit in shared memory first. Keys that will be neighbours in `out` are
// then in neighbouring lanes, so the stores are coalesced.
__global__ void scatter(const int* keys, int n, int shift, const int* offsets, int* out) {
    __shared__ int of_warp[WARPS][DIGITS];
    __shared__ int sorted[TILE];
    __shared__ int tile_to_out[DIGITS];
    int t = threadIdx.x;
    int warp = t / 32;
    for (int w = 0; w < WARPS; ++w) of_warp[w][t] = 0;

    // Each warp takes one run of the tile, 32 keys at a time. Padding sorts to the tile's end.
    int first = blockIdx.x * TILE + warp * 32 * PER_THREAD + t % 32;
    int own[PER_THREAD];
    int ranks[PER_THREAD];
    for (int k = 0; k < PER_THREAD; ++k)
        own[k] = first + 32 * k < n ? keys[first + 32 * k] : INT_MAX;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < PER_THREAD; ++k)
        ranks[k] = rank_in_warp(digit_of(own[k], shift), of_warp[warp]);
    __syncthreads();

    // Thread t turns the counts of digit t into the place in `sorted` where each warp's keys start.
    int total = 0;
    for (int w = 0; w < WARPS; ++w) total += of_warp[w][t];
    int start = sum_before(total);
    tile_to_out[t] = offsets[t * gridDim.x + blockIdx.x] - start;
    for (int w = 0; w < WARPS; ++w) {
        int count = of_warp[w][t];
        of_warp[w][t] = start;
        start += count;
    }
    __syncthreads();

    for (int k = 0; k < PER_THREAD; ++k)
        sorted[of_warp[warp][digit_of(own[k], shift)] + ranks[k]] = own[k];
    __syncthreads();
    for (int at = t; at < TILE; at += THREADS) {
        int key = sorted[at];
        if (blockIdx.x * TILE + at < n) out[tile_to_out[digit_of(key, shift)] + at] = key;
    }
}

void radix_sort(int* keys, int n, int* scratch) {
    if (n == 0) return;
    int tiles = (n + TILE - 1) / TILE;
    int* counts = scratch + n;
    for (int pass = 0; pass < 32 / BITS; ++pass) {
        // The number of passes is even, so the last one writes to `keys`.
        int* in = pass % 2 == 0 ? keys : scratch;
        int* out = pass % 2 == 0 ? scratch : keys;
        CUDA_CHECK_LAUNCH(count_digits<<<tiles, THREADS>>>(in, n, pass * BITS, counts));
        scan_in_place(counts, DIGITS * tiles);
        CUDA_CHECK_LAUNCH(scatter<<<tiles, THREADS>>>(in, n, pass * BITS, counts, out));
    }
}
