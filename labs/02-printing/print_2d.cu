// One block of 4 x 3 threads prints the coordinates of a patch of an enormous map. The patch
// starts at (left, top), and the map is too large for int.
//
// With the patch at (0, 0), y should run from 0 to 2. It prints as 0 every time.

#include <cstdio>

__global__ void print_patch(size_t left, size_t top) {
    size_t x = left + threadIdx.x;
    size_t y = top + threadIdx.y;
    // TODO: print the true x and y.
    printf("x=%d y=%d\n", x, y);
}
