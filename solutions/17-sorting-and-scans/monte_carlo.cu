#include <curand_kernel.h>

using State = curandStatePhilox4_32_10_t;

__global__ void seed_states(State* states, int n, unsigned long long seed) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // One seed for the experiment, and a subsequence for each thread. Those never overlap.
    if (i < n) curand_init(seed, i, 0, &states[i]);
}

__global__ void throw_darts(State* states, int n, int darts, int* hits) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    // Each number changes the state, so work on a copy, and not in global memory.
    State state = states[i];
    int inside = 0;
    for (int dart = 0; dart < darts; ++dart) {
        float x = curand_uniform(&state);
        float y = curand_uniform(&state);
        if (x * x + y * y <= 1) ++inside;
    }
    hits[i] = inside;
    // Without this, the next launch would throw the same darts again.
    states[i] = state;
}
