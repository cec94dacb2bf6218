// Cooperative groups: thread_block, static and dynamic tiled_partition, tile shuffles and votes,
// reduce and scans.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
namespace cg = cooperative_groups;
const int THREADS = 64, N = 2 * THREADS, COLS = 9;

__device__ int groupSum(cg::thread_group g, int* scratch, int v) {
    int rank = g.thread_rank();
    for (int half = g.size() / 2; half > 0; half /= 2) {
        scratch[rank] = v;
        g.sync();
        if (rank < half) v += scratch[rank + half];
        g.sync();
    }
    return rank == 0 ? v : -1;
}
__global__ void tiles(int* out) {
    __shared__ int scratch[THREADS];
    cg::thread_block block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(warp);
    int t = block.thread_rank(), id = block.group_index().x * block.size() + t,
        v = id * 29 % 53 - 10;
    int* r = out + id * COLS;
    r[0] = cg::reduce(warp, v, cg::plus<int>());
    r[1] = cg::reduce(eight, v, cg::greater<int>());
    r[2] = (int)cg::reduce(eight, v * 0.5f, cg::plus<float>());
    r[3] = cg::inclusive_scan(warp, v);
    r[4] = cg::exclusive_scan(eight, v);
    r[5] = eight.shfl(v, 3) * 100 + eight.meta_group_rank();
    r[6] = eight.ballot(v > 15) * 2 + !!eight.any(v < -8);
    r[7] = groupSum(block, scratch, v);
    r[8] = groupSum(cg::tiled_partition(block, 16), scratch + t / 16 * 16, v);
}
int main() {
    int h[N * COLS], *d;
    cudaMalloc(&d, sizeof h);
    tiles<<<2, THREADS>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (int id : {0, 7, 16, 45, 64, 127}) {
        printf("%3d:", id);
        for (int c = 0; c < COLS; c++) printf(" %d", h[id * COLS + c]);
        printf("\n");
    }
    unsigned hash = 0;
    for (int v : h) hash = hash * 31 + v;
    printf("hash %08x\n", hash);
    cudaFree(d);
    return 0;
}
