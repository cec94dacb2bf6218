constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void mark_above(const int* values, int n, int limit, unsigned* words) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // The guard goes into the vote, and not round it: a spare lane takes part, and votes no.
    bool above = i < n && values[i] > limit;
    unsigned votes = __ballot_sync(ALL_LANES, above);

    // Every lane now has the same word, so one store is enough. A warp that lies wholly past the
    // end has no word to store.
    if (threadIdx.x % 32 == 0 && i < n) {
        words[i / 32] = votes;
    }
}
