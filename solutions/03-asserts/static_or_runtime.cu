#include <cassert>

#ifndef TILE
#define TILE 16
#endif

__global__ void brighten(int* image, int width) {
    // The compiler knows TILE, so it can refuse a bad one. A run-time assert would never even
    // fire: CUDA refuses to launch a block that large, so the kernel would not start.
    static_assert(TILE * TILE <= 1024, "a tile must fit in one block");
    // The block's shape is chosen at each launch, so only the running kernel can check it.
    assert(blockDim.x == TILE && blockDim.y == TILE);

    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    image[y * width + x] += 10;
}
