// A histogram counts how often each value occurs. A byte has 256 values, so there are 256 bins:
// bin b counts the bytes whose bits, read as an unsigned number, are b.

// The bins start at 0. The tests choose the grid without looking at n, as in grid_stride.
__global__ void histogram(const signed char* bytes, int n, int* bins) {
    // TODO: count every byte in its bin.
}
