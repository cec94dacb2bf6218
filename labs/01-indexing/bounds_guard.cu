// Blocks come in fixed sizes, so a launch usually has more threads than elements:
// 1000 elements need 4 blocks of 256, which leaves 24 threads with nothing to do.

__global__ void add_one(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: keep the spare threads away from memory that isn't theirs.
    data[i] += 1;
}
