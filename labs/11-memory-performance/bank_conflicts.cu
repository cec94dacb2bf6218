// A transpose with the launch of the last exercise: a block of 32 by 8 threads for each tile of 32
// by 32. It is right, and its global loads and stores use whole sectors. Keep both.
//
// But a warp that reads a column of the tile asks one bank for 32 different words.

constexpr int tile_size = 32;
constexpr int block_rows = 8;

__global__ void transpose(const float* in, float* out, int width, int height) {
    // TODO: lay the tile out so that neither a row nor a column has two words in one bank.
    __shared__ float tile[tile_size * tile_size];
    int left = blockIdx.x * tile_size;
    int top = blockIdx.y * tile_size;
    int lane = threadIdx.x;

    for (int step = 0; step < tile_size; step += block_rows) {
        int row = step + threadIdx.y;
        if (left + lane < width && top + row < height) {
            tile[row * tile_size + lane] = in[(top + row) * width + left + lane];
        }
    }
    __syncthreads();

    for (int step = 0; step < tile_size; step += block_rows) {
        int row = step + threadIdx.y;
        if (top + lane < height && left + row < width) {
            out[(left + row) * height + top + lane] = tile[lane * tile_size + row];
        }
    }
}
