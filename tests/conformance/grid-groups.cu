// Cooperative groups: ranks in the grid, tiles of eight, and the lanes that took a branch.
#include <cooperative_groups.h>
#include <cstdio>
namespace cg = cooperative_groups;
__managed__ int sums[12], takers;
__global__ void work() {
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    const int rank = cg::this_grid().thread_rank();
    int sum = rank;
    for (int step = 4; step > 0; step /= 2) sum += tile.shfl_down(sum, step);
    if (tile.thread_rank() == 0) sums[rank / 8] = sum;
    if (rank % 5 == 0) {
        const auto group = cg::coalesced_threads();
        if (group.thread_rank() == 0) atomicAdd(&takers, group.size());
    }
}
int main() {
    work<<<2, 48>>>();
    cudaDeviceSynchronize();
    for (int s : sums) printf("%d ", s);
    printf("%d\n", takers);
}
