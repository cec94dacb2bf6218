constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void keep_positive(const int* values, int n, int width, int* lists, int* counts) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int row = i / width;
    int value = i < n ? values[i] : 0;
    int lane = threadIdx.x % 32;

    // The vote and the shuffle are outside every branch that splits the warp. So all lanes take
    // part, and lane 0 can lead even when it keeps nothing itself.
    unsigned keepers = __ballot_sync(ALL_LANES, value > 0);
    if (keepers == 0) return;

    int first = 0;
    if (lane == 0) {
        first = atomicAdd(&counts[row], __popc(keepers));
    }
    // Only lane 0 knows where the warp's slots begin, until it tells the others.
    first = __shfl_sync(ALL_LANES, first, 0);

    if (value > 0) {
        // A lane's place among the keepers is the number of keepers in lower lanes.
        unsigned lower_lanes = (1u << lane) - 1;
        int slot = first + __popc(keepers & lower_lanes);
        lists[row * width + slot] = value;
    }
}
