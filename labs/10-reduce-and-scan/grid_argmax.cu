// Find the index of the largest value. If several values tie, the lowest index wins.
//
// values is in device memory, and can hold any ints. n is from 1 to a billion. The caller chooses
// from 1 to 1024 blocks without looking at n, so there may be too few threads, or too many.
//
// The limits of block_sum still hold: 200 steps for a thread, when there are at most 20 values for
// each, and no more atomics than warps. Free whatever you allocate.

#include <climits>
#include <cudalab/check.hpp>

constexpr int THREADS = 256;

struct Candidate {
    int value;
    int index;
};

// TODO: write the two kernels. They have much in common, which can go in __device__ functions.

// Stores in winners[blockIdx.x] the best of the values that this block looks at.
__global__ void heats(const int* values, int n, Candidate* winners) {}

// One block stores in *champion the best of the winners.
__global__ void play_off(const Candidate* winners, int count, Candidate* champion) {}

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
