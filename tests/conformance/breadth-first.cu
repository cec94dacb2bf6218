// A breadth-first search whose frontier is a queue in managed memory, steered from the host.
#include <cstdio>
#include <utility>
constexpr int n = 500;
struct Queue {
    int size;
    int items[n];
};
__global__ void expand(const Queue* now, Queue* next, int* depth, int level) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= now->size) return;
    const int node = now->items[i];
    for (int edge = 0; edge < 2; ++edge) {
        const int other = (node * (edge + 2) + 1) % n;
        if (atomicCAS(&depth[other], -1, level) == -1)
            next->items[atomicAdd(&next->size, 1)] = other;
    }
}
int main() {
    Queue *now, *next;
    int* depth;
    cudaMallocManaged(&now, sizeof *now);
    cudaMallocManaged(&next, sizeof *next);
    cudaMallocManaged(&depth, n * sizeof(int));
    cudaMemset(depth, 0xff, n * sizeof(int));
    depth[0] = 0;
    *now = {1, {0}};
    for (int level = 1; now->size > 0; ++level, std::swap(now, next)) {
        next->size = 0;
        expand<<<(now->size + 63) / 64, 64>>>(now, next, depth, level);
        cudaDeviceSynchronize();
        printf("%d ", next->size);
    }
    printf("\n");
    cudaFree(now);
    cudaFree(next);
    cudaFree(depth);
}
