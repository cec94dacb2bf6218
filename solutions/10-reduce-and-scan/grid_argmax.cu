#include <climits>
#include <cudalab/check.hpp>

constexpr int THREADS = 256;

struct Candidate {
    int value;
    int index;
};

// The identity: it loses to every real candidate, even to one whose value is INT_MIN.
__device__ Candidate nobody() {
    return {INT_MIN, INT_MAX};
}

// A value and its index always travel together. The index settles a tie, so the result does not
// depend on the order in which candidates meet.
__device__ Candidate better(Candidate a, Candidate b) {
    if (a.value != b.value) return a.value > b.value ? a : b;
    return a.index < b.index ? a : b;
}

// The tree of block_sum, with better in place of +. THREADS is a power of two, so it halves evenly.
__device__ void store_best_of_block(Candidate mine, Candidate* result) {
    __shared__ Candidate best[THREADS];
    int t = threadIdx.x;
    best[t] = mine;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half) {
            best[t] = better(best[t], best[t + half]);
        }
    }
    if (t == 0) {
        *result = best[0];
    }
}

__global__ void heats(const int* values, int n, Candidate* winners) {
    // Most of the work happens in this loop, in registers, with no barrier at all.
    Candidate mine = nobody();
    int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        mine = better(mine, {values[i], i});
    }
    store_best_of_block(mine, &winners[blockIdx.x]);
}

__global__ void play_off(const Candidate* winners, int count, Candidate* champion) {
    Candidate mine = nobody();
    for (int i = threadIdx.x; i < count; i += blockDim.x) {
        mine = better(mine, winners[i]);
    }
    store_best_of_block(mine, champion);
}

int argmax(const int* values, int n, int blocks) {
    // One place for the winner of each block, and one more for the winner of them all.
    Candidate* winners = nullptr;
    CUDA_CHECK(cudaMalloc(&winners, (blocks + 1) * sizeof(Candidate)));
    Candidate* champion = winners + blocks;

    CUDA_CHECK_LAUNCH(heats<<<blocks, THREADS>>>(values, n, winners));
    // This does not start until every block of the first launch has finished.
    CUDA_CHECK_LAUNCH(play_off<<<1, THREADS>>>(winners, blocks, champion));

    Candidate result;
    CUDA_CHECK(cudaMemcpy(&result, champion, sizeof(Candidate), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(winners));
    return result.index;
}
