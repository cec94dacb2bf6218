__global__ void map_warps(int* lanes, int* warps, int* warp_counts, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int pixel = y * width + x;

    // Each block is cut into warps by itself, row after row. Where the block lies in the image
    // plays no part.
    int in_block = threadIdx.y * blockDim.x + threadIdx.x;
    lanes[pixel] = in_block % 32;
    warps[pixel] = in_block / 32;
    // Round up: even one thread left over needs a warp of its own.
    warp_counts[pixel] = (blockDim.x * blockDim.y + 31) / 32;
}
