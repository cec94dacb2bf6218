// Sharing that something does put in order. None of it may be reported.
#include <cassert>

__device__ int cells[256];
__device__ char bytes[64];
__device__ int lock;
__device__ int total;
__device__ unsigned finished;

__global__ void own_bytes() {
    bytes[threadIdx.x] += 1;
}

__global__ void all_read_one() {
    cells[threadIdx.x + 1] = cells[0];
}

__global__ void after_barrier() {
    cells[threadIdx.x] = threadIdx.x;
    __syncthreads();
    int other = cells[blockDim.x - 1 - threadIdx.x];
    __syncthreads();
    cells[threadIdx.x] = other;
}

__global__ void after_warp_barrier() {
    cells[threadIdx.x] = 1;
    __syncwarp();
    assert(cells[threadIdx.x ^ 1] == 1);
}

__global__ void seeded_swap() {
    int seen = total;
    for (int found; (found = atomicCAS(&total, seen, seen + 1)) != seen;) seen = found;
}

__global__ void rereads_after_swap() {
    atomicCAS(&cells[200], 0, threadIdx.x + 1);
    assert(cells[200] != 0);
}

__global__ void locked() {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence();
    total += 1;
    __threadfence();
    atomicExch(&lock, 0);
}

__global__ void last_block_sums() {
    __shared__ bool is_last;
    cells[blockIdx.x * blockDim.x + threadIdx.x] = 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) is_last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
    __syncthreads();
    for (int block = 0; is_last && block < gridDim.x; ++block) {
        atomicAdd(&total, cells[block * blockDim.x + threadIdx.x]);
    }
}

// Each block waits for the one before it, so the last learns of the first only at second hand.
__global__ void relay() {
    volatile int* ready = cells + 100;
    while (blockIdx.x > 0 && ready[blockIdx.x - 1] != -1) {
    }
    __threadfence();
    cells[blockIdx.x] = blockIdx.x == 0 ? 7 : cells[0];
    __threadfence();
    ready[blockIdx.x] = -1;
}

int main() {
    own_bytes<<<1, 64>>>();
    all_read_one<<<1, 64>>>();
    after_barrier<<<1, 100>>>();
    after_warp_barrier<<<1, 64>>>();
    seeded_swap<<<3, 40>>>();
    rereads_after_swap<<<3, 40>>>();
    locked<<<3, 40>>>();
    last_block_sums<<<4, 40>>>();
    relay<<<50, 1>>>();
    int sum = 0;
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    assert(sum == 120 + 120 + 160);
}
