// __restrict__ promises that the arrays do not overlap. The compiler may then start a later load
// before an earlier store, so that a thread waits for several loads at once.
__global__ void scale(const float* __restrict__ in, float* __restrict__ out, int n, float factor) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;
    // In each round, the 32 lanes of a warp take 32 neighbouring floats: four whole sectors.
    // It is the grid-stride loop of lab 01, and this is why it strides.
    for (int i = thread; i < n; i += threads) {
        out[i] = in[i] * factor;
    }
}
