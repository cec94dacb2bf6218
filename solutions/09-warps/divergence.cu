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
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int warp = thread / 32;
    int lane = thread % 32;
    // Two warps share 64 elements: one takes the 32 even indices, and the other the 32 odd ones.
    int i = (warp / 2) * 64 + 2 * lane + warp % 2;
    // It is the element that must exist, so the guard is on i and not on the thread's number.
    if (i >= n) return;
    // The branch is still here. It is cheap now, because the lanes of a warp all agree on it.
    if (i % 2 == 0) {
        out[i] = stir(in[i], keys, rounds);
    } else {
        out[i] = shake(in[i], keys, rounds);
    }
}
