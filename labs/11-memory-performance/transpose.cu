// in has `height` rows of `width` floats. out gets `width` rows of `height` floats: the element in
// row y and column x of in goes to row x and column y of out. The matrix can have any size.
//
// Each block has 32 by 8 threads, and moves one tile of 32 by 32 elements, so a thread moves four.
// blockIdx.x counts tiles across in, and blockIdx.y counts them down.

constexpr int tile_size = 32;
constexpr int block_rows = 8;

__global__ void transpose(const float* in, float* out, int width, int height) {
    int x = blockIdx.x * tile_size + threadIdx.x;
    int top = blockIdx.y * tile_size;
    // TODO: a warp reads along a row, but writes down a column. Make it write along a row too.
    for (int step = 0; step < tile_size; step += block_rows) {
        int y = top + step + threadIdx.y;
        if (x < width && y < height) out[x * height + y] = in[y * width + x];
    }
}
