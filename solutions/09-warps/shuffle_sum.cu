constexpr unsigned ALL_LANES = 0xffffffff;

// All 32 lanes must call this. Only lane 0 gets the whole sum.
__device__ int warp_sum(int value) {
    // Each step folds the upper half of what is left onto the lower half: 32, 16, 8, 4, 2, 1.
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_down_sync(ALL_LANES, value, distance);
    }
    return value;
}

__global__ void sum_groups(const int* values, int n, int* totals) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // A spare lane must not leave, because others will read from it. It brings a 0 instead.
    int value = i < n ? values[i] : 0;
    int total = warp_sum(value);
    if (threadIdx.x % 32 == 0 && i < n) {
        totals[i / 32] = total;
    }
}
