__global__ void scale(int* data, int n, int factor) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    // One pass of the grid handles this many elements, so stepping by it lands on the next
    // element that no other thread will take.
    int stride = gridDim.x * blockDim.x;
    // The loop's condition is also the bounds guard: a spare thread runs it zero times.
    for (int i = first; i < n; i += stride) {
        data[i] *= factor;
    }
}
