// Estimate pi by throwing darts at the square from (0, 0) to (1, 1). A dart is a hit if
// x * x + y * y <= 1. That quarter of a circle covers pi / 4 of the square.
//
// There are n players, and both kernels are launched with a thread for each, in 1D blocks. There
// may be spare threads. The tests launch seed_states once, and then throw_darts for each round.
//
// Every dart must be independent of all others: in other threads, in other rounds, and in games
// with other seeds. A player may throw a billion darts in all. The same seed must give the same
// game again.

#include <curand_kernel.h>

using State = curandStatePhilox4_32_10_t;

// TODO: write both kernels.

// Sets up the n states, which start unset.
__global__ void seed_states(State* states, int n, unsigned long long seed) {}

// Player i throws `darts` darts, which may be none, and stores the number of hits in hits[i].
__global__ void throw_darts(State* states, int n, int darts, int* hits) {}
