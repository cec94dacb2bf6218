// Masks that leave out a caller or name a lane that never comes, beside masks that are right.
__device__ int out[64];

__global__ void each_half_by_itself() {
    const unsigned mask = threadIdx.x % 32 < 16 ? 0x0000ffff : 0xffff0000;
    out[threadIdx.x] = __shfl_xor_sync(mask, 1, 1) + __any_sync(mask, true);
    __syncwarp(mask);
    if (threadIdx.x % 3 == 0) out[threadIdx.x] = __ballot_sync(__activemask(), true);
}

__global__ void one_digit_short() {
    // error shuffle-mask: Thread 28 of block 0 is lane 28 of its warp
    out[threadIdx.x] = __ballot_sync(0xfffffff, true);
    __syncwarp(1);  // error shuffle-mask: passed the mask 0x00000001, in which bit 1 is 0
}

__global__ void only_one_warp_is_stuck() {
    if (threadIdx.x < 37) {
        __all_sync(~0u, true);  // error timeout: its mask names lane 5
    }
    __syncthreads();
}

int main() {
    each_half_by_itself<<<1, 64>>>();
    one_digit_short<<<1, 64>>>();
    only_one_warp_is_stuck<<<1, 128>>>();
}
