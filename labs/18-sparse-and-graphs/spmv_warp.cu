// The product of spmv_csr again, but now a few rows are very long. The tests launch a WARP for each
// row, in 1D blocks whose size is a multiple of 32. There may be spare warps.
//
// This code is right, but 31 lanes of each warp do nothing. Share each row among them all:
//
// - No thread may take more than 300 steps, when the longest row has 2000 entries.
// - A row of 256 entries, whose columns are neighbours, may cost at most 128 sectors of loads.

constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void spmv(const int* row_starts, const int* columns, const float* values, int rows,
                     const float* x, float* y) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int row = thread / 32;
    int lane = thread % 32;
    // TODO: let every lane take some of the entries, and then add up the lanes' sums.
    if (row >= rows || lane != 0) return;
    int end = row_starts[row + 1];
    float sum = 0;
    for (int entry = row_starts[row]; entry < end; ++entry) {
        sum += values[entry] * x[columns[entry]];
    }
    y[row] = sum;
}
