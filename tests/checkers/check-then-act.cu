// A read and then a write, where another thread can come in between, beside the legal code that
// looks most like it. Most blocks have one thread, so that no two lanes collide.
#include <cassert>

__device__ int cells[32], out[256];
__device__ volatile int flags[32], locks[16];
__device__ int sums[16], atomic_locks[16];

__device__ int peek(int* place) {
    return atomicAdd(place, 0);
}

__global__ void exchanged_counter() {
    const int seen = atomicAdd(&cells[0], 0);
    atomicExch(&cells[0], seen + 1);  // error global-race: read cells[0] on line
}

// Only two blocks far apart share a bin.
__global__ void exchanged_histogram() {
    int* bin = &out[blockIdx.x % 100];
    atomicExch(bin, peek(bin) + 1);  // error global-race: can write it in between
}

__global__ void bounded_counter() {
    const int seen = atomicOr(&cells[1], 0);
    if (seen < 100) atomicExch(&cells[1], seen + 1);  // error global-race: cells[1]
}

// The block that runs first has the larger value, so the other would find nothing to do.
__global__ void exchanged_maximum() {
    const int value = blockIdx.x + 1;
    if (value > *static_cast<volatile int*>(&cells[2]))
        atomicExch(&cells[2], value);  // error global-race: cells[2]
}

__global__ void exchanged_minimum() {
    const int value = blockIdx.x - 9;
    if (value < peek(&cells[3])) atomicExch(&cells[3], value);  // error global-race: cells[3]
}

__global__ void volatile_maximum() {
    const int value = blockIdx.x + 1;
    if (value > flags[0]) flags[0] = value;  // error global-race: flags[0]
}

__global__ void shared_maximum() {
    __shared__ int largest;
    if (threadIdx.x == 0) largest = 0;
    __syncthreads();
    const int value = threadIdx.x;
    if (value > peek(&largest)) atomicExch(&largest, value);  // error shared-race: largest
}

__global__ void claim_with_two_winners() {
    if (peek(&cells[4]) == 0) {
        atomicExch(&cells[4], blockIdx.x + 1);  // error global-race: cells[4]
        out[blockIdx.x] = 1;
    }
}

__global__ void visit_counted_twice() {
    if (peek(&cells[5]) == 0) {
        atomicExch(&cells[5], 1);  // error global-race: cells[5]
        atomicAdd(&cells[6], 1);
    }
}

// Only blocks far apart share a lock, so none ever finds it taken.
__global__ void volatile_lock() {
    if (blockIdx.x % 40 != 0 && blockIdx.x > 8) return;
    const int mine = blockIdx.x % 40;
    while (locks[mine] != 0) {
    }
    locks[mine] = 1;  // error global-race: locks[0]
    __threadfence();
    atomicAdd(&sums[0], 1);
    __threadfence();
    locks[mine] = 0;
}

__global__ void lock_in_two_atomics() {
    while (atomicCAS(&atomic_locks[0], 0, 0) != 0) {
    }
    atomicExch(&atomic_locks[0], 1);  // error global-race: atomic_locks[0]
    atomicAdd(&sums[0], 1);
    atomicExch(&atomic_locks[0], 0);
}

__global__ void lock_tried_once() {
    if (atomicCAS(&atomic_locks[1], 0, 1) != 0) out[blockIdx.x] = 1;
    __threadfence();
    sums[1] += 1;  // error global-race: sums[1]
    __threadfence();
    atomicExch(&atomic_locks[1], 0);
}

__global__ void lock_test_upside_down() {
    while (atomicCAS(&atomic_locks[2], 0, 1) == 0) {
    }
    __threadfence();
    sums[2] += 1;  // error global-race: sums[2]
    __threadfence();
    atomicExch(&atomic_locks[2], 0);
}

__global__ void lock_never_set() {
    while (atomicExch(&atomic_locks[3], 0) != 0) {
    }
    __threadfence();
    sums[3] += 1;  // error global-race: sums[3]
    __threadfence();
}

__global__ void looks_once_at_a_flag() {
    if (blockIdx.x == 1) {
        sums[4] = 7;
        __threadfence();
        flags[1] = 1;
    } else {
        if (flags[1] == 0) __nanosleep(10);
        __threadfence();
        out[0] = sums[4];  // error global-race: sums[4]
    }
}

// All the rest is legal.

__global__ void test_and_test_and_set() {
    volatile int* lock = &atomic_locks[4];
    do {
        while (*lock != 0) {
        }
    } while (atomicExch(&atomic_locks[4], 1) != 0);
    __threadfence();
    atomicExch(&sums[5], peek(&sums[5]) + 1);
    __threadfence();
    *lock = 0;
}

__global__ void lock_tried_and_left() {
    if (atomicCAS(&atomic_locks[5], 0, 1) != 0) return;
    __threadfence();
    sums[6] += 1;
    __threadfence();
    atomicExch(&atomic_locks[5], 0);
}

__global__ void ticket_lock() {
    const int ticket = atomicAdd(&cells[7], 1);
    while (flags[3] != ticket) {
    }
    __threadfence();
    sums[7] += 1;
    __threadfence();
    flags[3] = flags[3] + 1;
}

__global__ void turns_in_block_order() {
    int now;
    while ((now = flags[4]) < static_cast<int>(blockIdx.x)) {
    }
    __threadfence();
    sums[8] += 1;
    __threadfence();
    flags[4] = now + 1;
}

__global__ void producer_and_consumer() {
    const int mine = blockIdx.x;
    for (int item = 0; item < 3; ++item) {
        while (flags[5] != mine) {
        }
        __threadfence();
        sums[9] += 1;
        __threadfence();
        flags[5] = 1 - mine;
    }
}

__global__ void reusable_barrier() {
    for (int round = 1; round < 4; ++round) {
        const int generation = peek(&cells[8]);
        __threadfence();
        if (atomicAdd(&cells[9], 1) == gridDim.x - 1) {
            atomicExch(&cells[9], 0);
            __threadfence();
            atomicExch(&cells[8], generation + 1);
        }
        while (peek(&cells[8]) == generation) {
        }
        __threadfence();
    }
}

__global__ void sense_reversing_barrier() {
    for (int round = 1; round < 4; ++round) {
        __threadfence();
        if (atomicAdd(&cells[10], 1) == gridDim.x - 1) {
            cells[10] = 0;
            __threadfence();
            flags[6] = !flags[6];
        }
        while (flags[6] != round % 2) {
        }
        __threadfence();
    }
}

__global__ void all_set_one_flag() {
    if (!flags[7]) flags[7] = 1;
    if (!peek(&cells[11])) atomicExch(&cells[11], 1);
    while (!peek(&cells[12])) atomicExch(&cells[12], 1);
}

__global__ void any_match_will_do(int none) {
    const int i = blockIdx.x + 1;
    if (peek(&cells[13]) <= none) atomicExch(&cells[13], i);
    if (flags[8] > none) return;
    if (i % 2 == 0) flags[8] = i;
}

__global__ void all_reach_one_level() {
    const int level = gridDim.x;
    if (atomicAdd(&cells[14], 0) < level) atomicExch(&cells[14], level);
}

__global__ void maximum_after_a_look() {
    const int value = blockIdx.x;
    if (value > *static_cast<volatile int*>(&cells[15])) atomicMax(&cells[15], value);
}

__global__ void saved_and_put_back() {
    const int saved = peek(&cells[16]);
    __syncthreads();
    atomicAdd(&cells[16], 1);
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(&cells[16], saved);
}

__global__ void one_writer_and_many_readers() {
    const int seen = peek(&cells[17]);
    if (blockIdx.x == 2) atomicExch(&cells[17], seen + 1);
}

__global__ void check_totals() {
    assert(sums[5] == 6 && sums[7] == 6 && sums[8] == 6 && sums[9] == 6 && cells[8] == 3);
}

int main() {
    exchanged_counter<<<2, 1>>>();
    exchanged_histogram<<<101, 1>>>();
    bounded_counter<<<2, 1>>>();
    exchanged_maximum<<<2, 1>>>();
    exchanged_minimum<<<2, 1>>>();
    volatile_maximum<<<2, 1>>>();
    shared_maximum<<<1, 32>>>();
    claim_with_two_winners<<<2, 1>>>();
    visit_counted_twice<<<2, 1>>>();
    volatile_lock<<<81, 1>>>();
    lock_in_two_atomics<<<2, 1>>>();
    lock_tried_once<<<2, 1>>>();
    lock_test_upside_down<<<2, 1>>>();
    lock_never_set<<<2, 1>>>();
    looks_once_at_a_flag<<<2, 1>>>();

    test_and_test_and_set<<<3, 2>>>();
    lock_tried_and_left<<<6, 1>>>();
    ticket_lock<<<6, 1>>>();
    turns_in_block_order<<<6, 1>>>();
    producer_and_consumer<<<2, 1>>>();
    reusable_barrier<<<6, 1>>>();
    sense_reversing_barrier<<<6, 1>>>();
    all_set_one_flag<<<6, 1>>>();
    any_match_will_do<<<6, 1>>>(0);
    all_reach_one_level<<<6, 1>>>();
    maximum_after_a_look<<<6, 1>>>();
    saved_and_put_back<<<1, 64>>>();
    one_writer_and_many_readers<<<6, 1>>>();
    check_totals<<<1, 1>>>();
    assert(cudaDeviceSynchronize() == cudaSuccess);
}
