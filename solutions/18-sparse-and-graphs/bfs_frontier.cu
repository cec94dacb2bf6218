#include <cudalab/check.hpp>
#include <utility>

constexpr int THREADS = 256;
constexpr int UNVISITED = -1;

// A thread for each vertex of the frontier. Its unvisited neighbours get `level`, and join `next`.
__global__ void expand(const int* row_starts, const int* neighbours, const int* frontier, int size,
                       int level, int* levels, int* next, int* next_size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= size) return;
    int vertex = frontier[i];
    int end = row_starts[vertex + 1];
    for (int edge = row_starts[vertex]; edge < end; ++edge) {
        int neighbour = neighbours[edge];
        // Many threads may reach this neighbour, but only one gets UNVISITED back. So each vertex
        // is queued once, and a queue never needs more room than there are vertices.
        if (atomicCAS(&levels[neighbour], UNVISITED, level) == UNVISITED) {
            next[atomicAdd(next_size, 1)] = neighbour;
        }
    }
}

void bfs(const int* row_starts, const int* neighbours, int vertices, int source, int* levels) {
    // Two queues and a counter.
    int* memory = nullptr;
    CUDA_CHECK(cudaMalloc(&memory, (2 * vertices + 1) * sizeof(int)));
    int* frontier = memory;
    int* next = frontier + vertices;
    int* next_size = next + vertices;

    // An int whose four bytes are all 0xff is -1.
    CUDA_CHECK(cudaMemset(levels, 0xff, vertices * sizeof(int)));
    CUDA_CHECK(cudaMemset(levels + source, 0, sizeof(int)));
    CUDA_CHECK(cudaMemcpy(frontier, &source, sizeof(int), cudaMemcpyHostToDevice));

    int size = 1;
    for (int level = 1; size > 0; ++level) {
        CUDA_CHECK(cudaMemset(next_size, 0, sizeof(int)));
        int blocks = (size + THREADS - 1) / THREADS;
        CUDA_CHECK_LAUNCH(expand<<<blocks, THREADS>>>(row_starts, neighbours, frontier, size, level,
                                                      levels, next, next_size));
        // The host needs the size to launch the next level, or to stop. This copy waits for it.
        CUDA_CHECK(cudaMemcpy(&size, next_size, sizeof(int), cudaMemcpyDeviceToHost));
        std::swap(frontier, next);
    }
    CUDA_CHECK(cudaFree(memory));
}
