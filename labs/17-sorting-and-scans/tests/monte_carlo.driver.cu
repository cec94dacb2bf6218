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
