constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void spmv(const int* row_starts, const int* columns, const float* values, int rows,
                     const float* x, float* y) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int row = thread / 32;
    int lane = thread % 32;
    // All the lanes of a warp have the same row, so they return together or not at all.
    if (row >= rows) return;

    // Neighbouring lanes take neighbouring entries, so the loads are coalesced.
    int end = row_starts[row + 1];
    float sum = 0;
    for (int entry = row_starts[row] + lane; entry < end; entry += 32) {
        sum += values[entry] * x[columns[entry]];
    }

    // Lanes leave that loop at different times, so the shuffles come after it. A lane that had no
    // entry takes part with its 0.
    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(ALL_LANES, sum, distance);
    }
    if (lane == 0) y[row] = sum;
}
