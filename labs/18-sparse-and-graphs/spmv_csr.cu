// Multiply a sparse matrix by a vector: y = A * x.
//
// A is in CSR form. row_starts has rows + 1 elements, and the entries of row r are those from
// row_starts[r] up to row_starts[r + 1], which is not included. Entry e has the value values[e],
// and is in column columns[e]. A row may be empty, and A need not be square.
//
// y has `rows` elements, and starts unset. The tests launch a thread for each row, in 1D blocks,
// and there may be spare threads.

__global__ void spmv(const int* row_starts, const int* columns, const float* values, int rows,
                     const float* x, float* y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: add up the products of this row's entries with the elements of x that they meet.
}
