__global__ void spmv(const int* row_starts, const int* columns, const float* values, int rows,
                     const float* x, float* y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    // row_starts has one element more than there are rows, so the last row is no special case.
    int end = row_starts[row + 1];
    float sum = 0;
    for (int entry = row_starts[row]; entry < end; ++entry) {
        sum += values[entry] * x[columns[entry]];
    }
    // The store is outside the loop, so an empty row gets its 0.
    y[row] = sum;
}
