#include <cudalab/check.hpp>

constexpr int THREADS = 1024;
constexpr unsigned ALL_LANES = 0xffffffff;

// An exclusive scan of one warp.
__device__ int sum_before_in_warp(int value) {
    int lane = threadIdx.x % 32;
    int sum = value;
    for (int distance = 1; distance < 32; distance *= 2) {
        int earlier = __shfl_up_sync(ALL_LANES, sum, distance);
        if (lane >= distance) sum += earlier;
    }
    return sum - value;
}

// An exclusive scan of one block: the sum of the values of all the threads before this one.
// All THREADS threads must call it. Between two calls, put a barrier.
__device__ int sum_before(int value) {
    __shared__ int of_warps[THREADS / 32];
    int lane = threadIdx.x % 32;
    int warp = threadIdx.x / 32;
    int in_warp = sum_before_in_warp(value);
    if (lane == 31) of_warps[warp] = in_warp + value;
    __syncthreads();
    // A block of 1024 threads has 32 warps, so one warp can scan their totals.
    if (warp == 0) of_warps[lane] = sum_before_in_warp(of_warps[lane]);
    __syncthreads();
    return of_warps[warp] + in_warp;
}

__global__ void count_kept(const int* values, int n, int* counts) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int flag = i < n && values[i] > 0;
    int before = sum_before(flag);
    // An exclusive scan leaves the last thread's own flag out, so that has to be added.
    if (threadIdx.x == THREADS - 1) {
        counts[blockIdx.x] = before + flag;
    }
}

__global__ void counts_to_offsets(int* counts, int blocks, int* total) {
    int t = threadIdx.x;
    int count = t < blocks ? counts[t] : 0;
    int offset = sum_before(count);
    if (t < blocks) {
        counts[t] = offset;
    }
    if (t == blocks - 1) {
        *total = offset + count;
    }
}

__global__ void place_kept(const int* values, int n, const int* offsets, int* kept) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int value = i < n ? values[i] : 0;
    // Every thread joins in the scan, whether it keeps its value or not.
    int rank = sum_before(value > 0);
    // A value's place is the number kept before it: by earlier blocks, and then by this one.
    if (value > 0) {
        kept[offsets[blockIdx.x] + rank] = value;
    }
}

int compact(const int* values, int n, int* kept) {
    if (n == 0) return 0;
    int blocks = (n + THREADS - 1) / THREADS;
    // One number for each block, and one more for the total.
    int* per_block = nullptr;
    CUDA_CHECK(cudaMalloc(&per_block, (blocks + 1) * sizeof(int)));
    int* total = per_block + blocks;

    CUDA_CHECK_LAUNCH(count_kept<<<blocks, THREADS>>>(values, n, per_block));
    CUDA_CHECK_LAUNCH(counts_to_offsets<<<1, THREADS>>>(per_block, blocks, total));
    CUDA_CHECK_LAUNCH(place_kept<<<blocks, THREADS>>>(values, n, per_block, kept));

    int count = 0;
    CUDA_CHECK(cudaMemcpy(&count, total, sizeof(int), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(per_block));
    return count;
}
