constexpr int tile_size = 16;

__global__ void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
    __shared__ float a_tile[tile_size][tile_size];
    __shared__ float b_tile[tile_size][tile_size];
    int x = threadIdx.x;
    int y = threadIdx.y;
    int row = blockIdx.y * tile_size + y;
    int column = blockIdx.x * tile_size + x;

    // Threads outside c stay in the loop: they fetch for the others, and must reach the barriers.
    float sum = 0.0f;
    for (int start = 0; start < k; start += tile_size) {
        // x runs along a row of both matrices, so both loads use whole sectors. A zero in place of
        // a missing element adds nothing to a sum, which saves the inner loop a guard.
        a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0.0f;
        b_tile[y][x] = start + y < k && column < n ? b[(start + y) * n + column] : 0.0f;
        __syncthreads();  // The tiles are whole before anyone reads them.

        for (int i = 0; i < tile_size; ++i) {
            sum += a_tile[y][i] * b_tile[i][x];
        }
        __syncthreads();  // Everyone has finished with them before they are overwritten.
    }
    if (row < m && column < n) c[row * n + column] = sum;
}
