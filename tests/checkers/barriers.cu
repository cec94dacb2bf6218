// Barriers and shuffles that some threads miss, beside ones that only seem to be missed.
__device__ int out[64];

__global__ void whole_blocks_choose() {
    if (blockIdx.x == 0) {
        __syncthreads();
    } else {
        for (int turn = 0; turn < 3; ++turn) __syncthreads();
    }
    if (threadIdx.x > 3) return;
    const int from_live_lane = __shfl_sync(0xf, 5, 0);
    const int unused = __shfl_down_sync(0xf, 5, 2);
    if (blockIdx.x == 0) out[threadIdx.x] = from_live_lane + (threadIdx.x < 2 ? unused : 0);
}

__global__ void leaves_early() {
    if (threadIdx.x >= 40) return;
    __syncthreads();  // warning barrier-divergence: Only 40 of the 64 threads
}

__global__ void fewer_each_turn() {
    for (unsigned half = 128; half > 0; half /= 2) {
        if (threadIdx.x < half) __syncthreads();  // warning barrier-divergence: Only 128 of the 256
    }
}

__global__ void one_in_each_branch() {
    if (threadIdx.x < 32) {
        __syncthreads();  // error barrier-divergence: while thread 32 of block 0 waited
        out[threadIdx.x] = 1;
    } else {
        __syncthreads();
    }
}

__global__ void absent_lane() {
    // error shuffle-mask: shuffled from lane 20
    out[threadIdx.x] = max(0, __shfl_down_sync(~0u, 1, 4));
}

int main() {
    whole_blocks_choose<<<2, 64>>>();
    leaves_early<<<1, 64>>>();
    fewer_each_turn<<<2, 256>>>();
    one_in_each_branch<<<1, 64>>>();
    absent_lane<<<1, 20>>>();
    cudaDeviceSynchronize();
}
