// c = a × b, where a has m rows of k floats, b has k rows of n, and c has m rows of n. The three
// sizes can be anything from 1 up.
//
// Each block has 16 by 16 threads and computes one tile of c, with a thread for each element.
// This version is right, but 16 threads of a block each fetch the same element of a, and of b.

constexpr int tile_size = 16;

__global__ void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
    int row = blockIdx.y * tile_size + threadIdx.y;
    int column = blockIdx.x * tile_size + threadIdx.x;
    // TODO: let the block fetch each element that it needs once, a tile at a time, and share it.
    if (row < m && column < n) {
        float sum = 0.0f;
        for (int i = 0; i < k; ++i) {
            sum += a[row * k + i] * b[i * n + column];
        }
        c[row * n + column] = sum;
    }
}
