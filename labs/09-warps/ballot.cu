// Record which values are above a limit, with one bit for each: bit b of words[w] is 1 if
// values[32 * w + b] > limit. Bits that have no value, at the end of the last word, are 0.
//
// words has (n + 31) / 32 elements, and starts unset. The tests launch a thread for each value, in
// blocks of a multiple of 32 threads. Use neither shared memory nor atomics.

constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void mark_above(const int* values, int n, int limit, unsigned* words) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: let each warp vote, and have one of its lanes store the word.
}
