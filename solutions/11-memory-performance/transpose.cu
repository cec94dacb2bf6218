constexpr int tile_size = 32;
constexpr int block_rows = 8;

__global__ void transpose(const float* in, float* out, int width, int height) {
    // Reading a column of this tile has a cost of its own, which bank_conflicts removes.
    __shared__ float tile[tile_size][tile_size];
    int left = blockIdx.x * tile_size;
    int top = blockIdx.y * tile_size;
    int lane = threadIdx.x;

    // A warp copies a row of in to a row of the tile.
    for (int step = 0; step < tile_size; step += block_rows) {
        int row = step + threadIdx.y;
        if (left + lane < width && top + row < height) {
            tile[row][lane] = in[(top + row) * width + left + lane];
        }
    }
    __syncthreads();  // A column of the tile was filled by all eight warps.

    // A warp copies a column of the tile to a row of out. There, the tile's corner is in row `left`
    // and column `top`, and width and height have changed places, in the guard as well.
    for (int step = 0; step < tile_size; step += block_rows) {
        int row = step + threadIdx.y;
        if (top + lane < height && left + row < width) {
            out[(left + row) * height + top + lane] = tile[lane][row];
        }
    }
}
