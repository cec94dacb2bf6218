// Life in shared memory, run until a block-wide vote says that nothing has changed.
#include <cstdio>
__global__ void live() {
    __shared__ bool cells[12][12];
    const int x = threadIdx.x, y = threadIdx.y;
    cells[y][x] = (x * 7 + y * y * 3) % 5 < 2;
    __syncthreads();
    int generation = 0, alive = 0;
    for (bool changing = true; changing && generation < 25; ++generation) {
        int around = 0;
        for (int d = 0; d < 9; ++d)
            around += d != 4 && cells[(y + d / 3 + 11) % 12][(x + d % 3 + 11) % 12];
        const bool next = around == 3 || (around == 2 && cells[y][x]);
        changing = __syncthreads_or(next != cells[y][x]);
        cells[y][x] = next;
        alive = __syncthreads_count(next);
    }
    if (x + y == 0) printf("%d alive after %d\n", alive, generation);
}
int main() {
    live<<<1, dim3(12, 12)>>>();
    cudaDeviceSynchronize();
}
