// Synchronisation that orders some threads and not others.
#include <cassert>
#include <cuda/atomic>

using DeviceFlag = cuda::atomic_ref<int, cuda::thread_scope_device>;
using BlockFlag = cuda::atomic_ref<int, cuda::thread_scope_block>;

__device__ int out[128], data[128], flags[16];

__global__ void third_reader_in_a_warp() {
    __shared__ int value;
    const int lane = threadIdx.x;
    if (lane == 0) value = 1;
    __syncthreads();
    if (lane < 4) out[lane] = value;
    if (lane < 4 && lane != 2) __syncwarp(0b1011);
    if (lane == 0) value = 2;  // error shared-race: Thread 2 of block 0 read
}

__global__ void one_reader_of_many_does_not_sign_off() {
    out[blockIdx.x] = data[0];
    if (blockIdx.x == 5) return;
    __threadfence();
    if (atomicAdd(&flags[0], 1) == gridDim.x - 2) data[0] = 1;  // error global-race: block 5 read
}

__global__ void two_halves_at_counted_barriers() {
    __shared__ int tile[128];
    tile[threadIdx.x] = 1;
    asm volatile("bar.sync %0, 64;" : : "r"(1 + threadIdx.x / 64) : "memory");
    assert(tile[threadIdx.x ^ 32] == 1);
    out[threadIdx.x] = tile[threadIdx.x ^ 64];  // error shared-race: tile[
}

__global__ void passed_on_by_counted_barriers() {
    __shared__ int value;
    const int warp = threadIdx.x / 32;
    if (threadIdx.x == 0) value = 7;
    if (warp != 2) asm volatile("bar.sync 1, 64;" : : : "memory");
    if (warp != 0) asm volatile("bar.sync 2, 64;" : : : "memory");
    if (warp == 2) assert(value == 7);
}

__global__ void lanes_fence_and_one_signals() {
    if (blockIdx.x == 0) {
        data[32 + threadIdx.x] = 7;
        __threadfence();
        __syncwarp();
        if (threadIdx.x == 0) atomicExch(&flags[1], 1);
        return;
    }
    while (atomicAdd(&flags[1], 0) == 0) {
    }
    __threadfence();
    assert(data[63 - threadIdx.x] == 7);
}

__global__ void relaxed_read_acquires_only_with_a_fence() {
    if (blockIdx.x == 0) {
        data[1] = data[2] = 7;
        return DeviceFlag(flags[2]).store(1, cuda::memory_order_release);
    }
    while (DeviceFlag(flags[2]).load(cuda::memory_order_relaxed) == 0) {
    }
    out[0] = data[1];  // error global-race: data[1]
    cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
    assert(data[2] == 7);
}

__global__ void release_covers_only_its_own_flag() {
    if (blockIdx.x == 0) {
        data[3] = 7;
        DeviceFlag(flags[3]).store(1, cuda::memory_order_release);
        return DeviceFlag(flags[4]).store(1, cuda::memory_order_relaxed);
    }
    while (DeviceFlag(flags[4]).load(cuda::memory_order_acquire) == 0) {
    }
    out[0] = data[3];  // error global-race: data[3]
}

__global__ void last_warp_then_last_block() {
    __shared__ int warps_done;
    if (threadIdx.x == 0) warps_done = 0;
    __syncthreads();
    if (threadIdx.x % 32 != 0) return;
    data[64 + blockIdx.x * 4 + threadIdx.x / 32] = 1;
    if (BlockFlag(warps_done).fetch_add(1, cuda::memory_order_acq_rel) != 3) return;
    if (DeviceFlag(flags[5]).fetch_add(1, cuda::memory_order_acq_rel) != gridDim.x - 1) return;
    for (int part = 0; part < 4 * gridDim.x; ++part) assert(data[64 + part] == 1);
}

__global__ void load_and_then_store() {
    const DeviceFlag count(flags[6]);
    const int seen = count.load();
    count.store(seen + 1);  // error global-race: flags[6]
}

__global__ void lock_of_a_load_and_a_store() {
    const DeviceFlag lock(flags[7]);
    while (lock.load() != 0) {
    }
    lock.store(1);  // error global-race: flags[7]
    lock.store(0);
}

__global__ void loads_and_stores_in_turn() {
    const DeviceFlag turn(flags[8]);
    int now;
    while ((now = turn.load()) != blockIdx.x) {
    }
    data[4] += 1;
    turn.store(now + 1);
}

__global__ void barriers_on_one_line() {
    // clang-format off
    // error barrier-divergence: another on the same line
    if (threadIdx.x < 32) __syncthreads(); else __syncthreads();
    // clang-format on
}

__device__ void wait_for_block() {
    __syncthreads();
}

__global__ void one_barrier_from_two_calls() {
    if (threadIdx.x < 32) {
        wait_for_block();  // error barrier-divergence: while thread 32 of block 0 waited
    } else {
        wait_for_block();  // shown by barrier-divergence
    }
}

int main() {
    third_reader_in_a_warp<<<1, 32>>>();
    one_reader_of_many_does_not_sign_off<<<9, 1>>>();
    two_halves_at_counted_barriers<<<1, 128>>>();
    passed_on_by_counted_barriers<<<1, 96>>>();
    lanes_fence_and_one_signals<<<2, 32>>>();
    relaxed_read_acquires_only_with_a_fence<<<2, 1>>>();
    release_covers_only_its_own_flag<<<2, 1>>>();
    last_warp_then_last_block<<<4, 128>>>();
    load_and_then_store<<<2, 1>>>();
    lock_of_a_load_and_a_store<<<2, 1>>>();
    loads_and_stores_in_turn<<<4, 1>>>();
    barriers_on_one_line<<<1, 64>>>();
    one_barrier_from_two_calls<<<1, 64>>>();
    assert(cudaDeviceSynchronize() == cudaSuccess);
}
