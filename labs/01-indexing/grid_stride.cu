// The tests choose the grid without looking at n, so there may be far fewer threads than elements.

__global__ void scale(int* data, int n, int factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: scale all n elements, with the work shared evenly among the threads.
    if (i < n) {
        data[i] *= factor;
    }
}
