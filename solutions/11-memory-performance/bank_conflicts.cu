constexpr int tile_size = 32;
constexpr int block_rows = 8;
// One unused word ends each row, so each row starts one bank further on than the row above it.
constexpr int row_length = tile_size + 1;

__global__ void transpose(const float* in, float* out, int width, int height) {
    // The same as `tile[tile_size][row_length]`, with the index arithmetic written out.
    __shared__ float tile[tile_size * row_length];
    int left = blockIdx.x * tile_size;
    int top = blockIdx.y * tile_size;
    int lane = threadIdx.x;

    for (int step = 0; step < tile_size; step += block_rows) {
        int row = step + threadIdx.y;
        if (left + lane < width && top + row < height) {
            tile[row * row_length + lane] = in[(top + row) * width + left + lane];
        }
    }
    __syncthreads();

    for (int step = 0; step < tile_size; step += block_rows) {
        int row = step + threadIdx.y;
        if (top + lane < height && left + row < width) {
            // Lanes are 33 words apart here, which is one bank apart.
            out[(left + row) * height + top + lane] = tile[lane * row_length + row];
        }
    }
}
