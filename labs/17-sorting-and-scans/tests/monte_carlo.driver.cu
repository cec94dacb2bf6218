#include "monte_carlo.cu"

#include <cudalab/check.hpp>
#include <labkit_driver.cuh>

// `hits` has a row of n for each round.
void play(unsigned long long seed, int n, int threads, int darts, int rounds, int* hits) {
    const int blocks = (n + threads - 1) / threads;
    State* states = nullptr;
    CUDA_CHECK(cudaMalloc(&states, n * sizeof(State)));
    CUDA_CHECK_LAUNCH(seed_states<<<blocks, threads>>>(states, n, seed));
    for (int round = 0; round < rounds; ++round)
        CUDA_CHECK_LAUNCH(throw_darts<<<blocks, threads>>>(states, n, darts, hits + round * n));
    CUDA_CHECK(cudaFree(states));
}
LABKIT_EXPORT(play, void(unsigned long long, int, int, int, int, int*));

// For each player: which sequence, which subsequence, and how many groups of four numbers in.
__global__ void labkit_locate(const State* states, unsigned long long* places) {
    const State& state = states[threadIdx.x];
    places[3 * threadIdx.x] = 1ULL * state.key.y << 32 | state.key.x;
    places[3 * threadIdx.x + 1] = 1ULL * state.ctr.w << 32 | state.ctr.z;
    places[3 * threadIdx.x + 2] = 1ULL * state.ctr.y << 32 | state.ctr.x;
}

void locate_starts(int n, unsigned long long* places) {
    State* states = nullptr;
    CUDA_CHECK(cudaMalloc(&states, n * sizeof(State)));
    CUDA_CHECK_LAUNCH(seed_states<<<1, n>>>(states, n, 2024));
    CUDA_CHECK_LAUNCH(labkit_locate<<<1, n>>>(states, places));
    CUDA_CHECK(cudaFree(states));
}
LABKIT_EXPORT(locate_starts, void(int, unsigned long long*));
