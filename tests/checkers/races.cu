// Most of these print the right answer on a GPU.
__device__ int cells[64];
__device__ int flag;
__device__ char bytes[8];

__global__ void neighbours() {
    cells[threadIdx.x] = cells[threadIdx.x ^ 1] + 1;  // error global-race: wait for the other
}

__global__ void across_blocks() {
    if (blockIdx.x == 0) cells[0] = 5;
    __syncthreads();
    if (blockIdx.x == 1) cells[1] = cells[0];  // error global-race: no particular order
}

__global__ void same_value() {
    flag = 1;  // warning global-race: both stored the same value in flag
}

__global__ void different_values() {
    flag = threadIdx.x;  // error global-race: wrote it too
}

__global__ void byte_in_word() {
    if (threadIdx.x == 0) *reinterpret_cast<int*>(bytes) = 0x01010101;
    if (threadIdx.x == 1) bytes[2] = 7;  // error global-race: bytes[2]
}

__global__ void atomic_then_plain() {
    atomicAdd(&flag, 1);
    cells[threadIdx.x] = flag;  // error global-race: atomically updated
}

__global__ void volatile_counter() {
    *static_cast<volatile int*>(&flag) += 1;  // error global-race: flag
}

__global__ void atomic_for_one_block() {
    atomicAdd_block(&flag, 1);  // error global-race: no particular order
}

__global__ void lock_without_fences() {
    while (atomicCAS(&cells[9], 0, 1) != 0) {
    }
    flag += 1;  // error global-race: flag
    atomicExch(&cells[9], 0);
}

__global__ void fence_for_one_block() {
    if (blockIdx.x == 0) {
        cells[20] = 5;
        __threadfence_block();
        atomicExch(&cells[21], 1);
    } else {
        while (atomicAdd(&cells[21], 0) == 0) {
        }
        cells[22] = cells[20];  // error global-race: cells[20]
    }
}

__global__ void half_a_warp_synced() {
    __shared__ int tile[32];
    tile[threadIdx.x] = 1;
    if (threadIdx.x < 16) __syncwarp(0xffff);
    if (threadIdx.x == 0) flag = tile[15];
    if (threadIdx.x == 0) flag = tile[16];  // error shared-race: tile[16]
}

int main() {
    fence_for_one_block<<<2, 1>>>();
    lock_without_fences<<<2, 1>>>();
    neighbours<<<1, 32>>>();
    across_blocks<<<2, 1>>>();
    same_value<<<2, 64>>>();
    different_values<<<1, 2>>>();
    byte_in_word<<<1, 2>>>();
    atomic_then_plain<<<1, 2>>>();
    volatile_counter<<<1, 2>>>();
    atomic_for_one_block<<<2, 1>>>();
    half_a_warp_synced<<<1, 32>>>();
    cudaDeviceSynchronize();
}
