// CUB block primitives: BlockLoad/BlockStore, BlockReduce (sum, custom op, partial tile), BlockScan
// and WarpReduce.
#include <cstdio>
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
constexpr int THREADS = 128, ITEMS = 4, TILE = THREADS * ITEMS, BLOCKS = 3, STATS = 5;
struct Larger {
    __device__ int operator()(int a, int b) const { return a > b ? a : b; }
};

__global__ void tileKernel(int* data, int* stats) {
    using Load = cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_TRANSPOSE>;
    using Store = cub::BlockStore<int, THREADS, ITEMS, cub::BLOCK_STORE_TRANSPOSE>;
    using Reduce = cub::BlockReduce<int, THREADS>;
    using Scan = cub::BlockScan<int, THREADS>;
    using Warp = cub::WarpReduce<int>;
    __shared__ union {
        Load::TempStorage load;
        Store::TempStorage store;
        Reduce::TempStorage reduce;
        Scan::TempStorage scan;
    } temp;
    __shared__ Warp::TempStorage warpTemp[THREADS / 32];
    int items[ITEMS], aggregate, *tile = data + blockIdx.x * TILE,
                                 *out = stats + blockIdx.x * STATS;
    Load(temp.load).Load(tile, items);
    __syncthreads();
    int sum = Reduce(temp.reduce).Sum(items);
    __syncthreads();
    int largest = Reduce(temp.reduce).Reduce(items[1], Larger());
    __syncthreads();
    int partial = Reduce(temp.reduce).Sum(items[0], 77);
    __syncthreads();
    int warpSum = Warp(warpTemp[threadIdx.x / 32]).Sum(items[2]);
    Scan(temp.scan).ExclusiveSum(items, items, aggregate);
    __syncthreads();
    Store(temp.store).Store(tile, items);
    if (threadIdx.x == 0) {
        out[0] = sum;
        out[1] = largest;
        out[2] = partial;
    }
    if (threadIdx.x == 64) {
        out[3] = warpSum;
        out[4] = aggregate;
    }
}
int main() {
    int h[BLOCKS * TILE], stats[BLOCKS * STATS], *d, *ds;
    for (int i = 0; i < BLOCKS * TILE; i++) h[i] = i * 613 % 1999 - 900;
    cudaMalloc(&d, sizeof h);
    cudaMalloc(&ds, sizeof stats);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    tileKernel<<<BLOCKS, THREADS>>>(d, ds);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    cudaMemcpy(stats, ds, sizeof stats, cudaMemcpyDeviceToHost);
    for (int* s = stats; s < stats + BLOCKS * STATS; s += STATS)
        printf("sum %d max %d first 77 %d warp 2 %d aggregate %d\n", s[0], s[1], s[2], s[3], s[4]);
    unsigned hash = 0;
    for (int v : h) hash = hash * 31 + v;
    printf("scan %d %d %d hash %08x\n", h[1], h[TILE - 1], h[TILE + 100], hash);
    cudaFree(d);
    cudaFree(ds);
    return 0;
}
