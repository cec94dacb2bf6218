// Each block brightens one TILE x TILE square of an image. That rests on two assumptions:
//
//   1. A tile has at most 1024 pixels, since a block has at most 1024 threads.
//   2. The kernel is launched with blocks of exactly TILE x TILE threads.

#include <cassert>

// The tests also build this file with other values, as nvcc -DTILE=32 would.
#ifndef TILE
#define TILE 16
#endif

__global__ void brighten(int* image, int width) {
    // TODO: check each assumption, and as early as it can be checked.
    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    image[y * width + x] += 10;
}
