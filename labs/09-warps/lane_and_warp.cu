// Draw a map of the warps. There is exactly one thread for each pixel of an image, in a 2D grid
// of 2D blocks. A block can have any width and height, so its last warp may be only partly full.
//
//   lanes[pixel]        the thread's place in its warp, from 0 to 31
//   warps[pixel]        which of its block's warps the thread is in, counting from 0
//   warp_counts[pixel]  how many warps its block has

__global__ void map_warps(int* lanes, int* warps, int* warp_counts, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int pixel = y * width + x;
    // TODO: these are right only for a block that is a single row of at most 32 threads.
    lanes[pixel] = threadIdx.x;
    warps[pixel] = 0;
    warp_counts[pixel] = 1;
}
