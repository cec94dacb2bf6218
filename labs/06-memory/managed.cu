// This was host code until one of its loops became a kernel. The kernel cannot reach its data.

#include <cudalab/check.hpp>

struct Race {
    int runners;
    int* positions;
    int* speeds;
};

__global__ void advance(Race* race, int seconds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < race->runners) {
        race->positions[i] += seconds * race->speeds[i];
    }
}

// Returns the position of the last runner after some seconds. Both arrays are on the host, and n
// is at least 1.
int last_position(const int* positions, const int* speeds, int n, int seconds) {
    // TODO: make this work with managed memory, and no cudaMemcpy. Free all that you allocate.
    Race* race = new Race;
    race->runners = n;
    race->positions = new int[n];
    race->speeds = new int[n];
    for (int i = 0; i < n; ++i) {
        race->positions[i] = positions[i];
        race->speeds[i] = speeds[i];
    }

    CUDA_CHECK_LAUNCH(advance<<<(n + 255) / 256, 256>>>(race, seconds));

    int last = race->positions[0];
    for (int i = 1; i < n; ++i) {
        last = min(last, race->positions[i]);
    }
    delete[] race->positions;
    delete[] race->speeds;
    delete race;
    return last;
}
