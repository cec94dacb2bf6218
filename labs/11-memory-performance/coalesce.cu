// out[i] = in[i] * factor for every i below n, with any number of blocks and threads.
//
// This version is right, and it is how you would share the work among CPU threads: each takes one
// stretch of the array. On a GPU, it wastes most of the bytes that it moves.

__global__ void scale(const float* in, float* out, int n, float factor) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;
    // TODO: share out the elements so that each warp's loads and stores use whole sectors.
    int chunk = (n + threads - 1) / threads;
    int end = min((thread + 1) * chunk, n);
    for (int i = thread * chunk; i < end; ++i) {
        out[i] = in[i] * factor;
    }
}
