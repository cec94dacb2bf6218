// Elements at even indices are to be stirred, and those at odd indices shaken. The results are
// already right, but every warp runs both loops, each time with half of its lanes idle.
//
// The tests launch a thread for each element, in blocks of a multiple of 64 threads. Any thread may
// take any element, or two of them. When all blocks are full, you may have one divergent branch for
// each block, and the warps may run one loop each, on average. Leave the two loops as they are.

__device__ unsigned stir(unsigned value, const unsigned* keys, int rounds) {
    for (int round = 0; round < rounds; ++round) {
        value = value * 31 + keys[round];
    }
    return value;
}

__device__ unsigned shake(unsigned value, const unsigned* keys, int rounds) {
    for (int round = 0; round < rounds; ++round) {
        value = (value >> 3) ^ (value * keys[round]);
    }
    return value;
}

__global__ void scramble(const unsigned* in, unsigned* out, int n, const unsigned* keys,
                         int rounds) {
    // TODO: hand the elements out so that all the lanes of a warp take the same branch.
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (i % 2 == 0) {
        out[i] = stir(in[i], keys, rounds);
    } else {
        out[i] = shake(in[i], keys, rounds);
    }
}
