// Each legal idiom, beside the race that looks most like it.
#include <cassert>

__device__ int out[512];
__device__ int largest, found, lock, total, cells[128];
__device__ unsigned tickets;

__global__ void guarded_maximum() {
    const int value = blockIdx.x * 100 + threadIdx.x * 7 % 64;
    if (value > largest) atomicMax(&largest, value);
}

__global__ void guards_on_two_lines() {
    const int t = threadIdx.x;
    if (cells[t % 8] < t) atomicMax(&cells[t % 8], t);
    if (cells[(t + 1) % 8] < cells[t % 8]) atomicMax(&cells[(t + 1) % 8], cells[t % 8]);
}

__global__ void guarded_bit() {
    const int bit = 1 << threadIdx.x % 8;
    if ((cells[9] & bit) == 0) atomicOr(&cells[9], bit);
}

__global__ void maximum_summed_too_early() {
    __shared__ int m;
    if (threadIdx.x == 0) m = 0;
    __syncthreads();
    int sum = 0;
    for (int round = 0; round < 3; ++round) {
        atomicMax(&m, threadIdx.x + 200 * round);
        __syncthreads();
        sum += m;  // error shared-race: atomically updated
    }
    out[threadIdx.x] = sum;
}

__global__ void maximum_passed_on_too_early() {
    __shared__ int m;
    if (threadIdx.x == 0) m = 0;
    __syncthreads();
    atomicMax(&m, threadIdx.x);
    if (threadIdx.x == 0) atomicMax(&largest, m);  // error shared-race: atomically updated
}

__global__ void winner_picked_too_early() {
    for (int i = threadIdx.x; i < 128; i += 64) {
        atomicMax(&cells[10], i);
        if (cells[10] == i) out[i] = 1;  // error global-race: cells[10]
    }
}

// In some orders thread 0's atomic is the last, but it has not waited for the others.
__global__ void sum_read_by_a_lucky_thread() {
    if (threadIdx.x % 32 == 0) atomicAdd(&total, 1);
    if (threadIdx.x == 0) out[0] = total;  // error global-race: total
}

__global__ void last_ticket_resets() {
    if (atomicAdd(&tickets, 1) == gridDim.x * blockDim.x - 1) tickets = 0;
}

__global__ void first_ticket_resets() {
    const unsigned ticket = atomicAdd(&tickets, 1);
    if (ticket == 0) tickets = 100;  // error global-race: tickets
}

__global__ void stops_when_found() {
    volatile int* flag = &found;
    if (*flag) return;
    if (blockIdx.x == 1 && threadIdx.x == 5) *flag = 1;
}

__global__ void block_stops_when_found() {
    __shared__ int stop;
    if (threadIdx.x == 0) stop = *static_cast<volatile int*>(&cells[11]);
    __syncthreads();
    if (stop) return;
    if (threadIdx.x == 5) atomicExch(&cells[11], 1);
}

__global__ void volatile_data() {
    volatile int* data = cells;
    data[64 + threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = data[127 - threadIdx.x];  // error global-race: volatile does not help
}

__global__ void volatile_data_only_compared() {
    volatile int* data = cells;
    data[64 + threadIdx.x] = threadIdx.x;
    if (data[127 - threadIdx.x] > 9) out[threadIdx.x] = 1;  // error global-race: cells[
}

__global__ void volatile_sums_of_other_blocks() {
    volatile int* partial = cells + 20;
    partial[blockIdx.x] = 1;
    __threadfence();
    if (blockIdx.x == 0) out[0] = partial[1] + partial[2];  // error global-race: cells[2
}

__global__ void volatile_total_without_barrier() {
    volatile __shared__ int sum;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    atomicAdd(const_cast<int*>(&sum), 1);
    if (threadIdx.x == 0) out[0] = sum;  // error shared-race: atomically updated
}

__global__ void volatile_loop_condition() {
    volatile __shared__ int again;
    int turn = 0;
    do {
        if (threadIdx.x == 0) again = ++turn < 3;
        __syncthreads();
    } while (again);  // error shared-race: again
}

__device__ int peek(const int* flag) {
    return *static_cast<const volatile int*>(flag);
}

__global__ void polls_through_a_function() {
    if (blockIdx.x == 0) {
        cells[30] = 7;
        __threadfence();
        *static_cast<volatile int*>(&cells[31]) = 1;
        return;
    }
    for (bool ready = false; !ready;) {
        if (peek(&cells[31]) != 0) ready = true;
    }
    __threadfence();
    assert(cells[30] == 7);
}

__global__ void flag_and_value_in_one_word() {
    volatile auto* word = reinterpret_cast<volatile unsigned*>(&cells[32]);
    union {
        unsigned whole;
        unsigned short halves[2];
    } seen;
    if (blockIdx.x == 0) *word = 0x00070001;
    do {
        seen.whole = *word;
    } while (seen.halves[0] == 0);
    out[blockIdx.x] = seen.halves[1];
}

__global__ void volatile_unlock() {
    while (atomicExch(&lock, 1) != 0) {
    }
    __threadfence();
    cells[33] += 1;
    __threadfence();
    *static_cast<volatile int*>(&lock) = 0;
}

__global__ void plain_unlock() {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence();
    lock = 0;  // error global-race: lock
}

__global__ void flag_cleared_without_barrier() {
    __shared__ int any;
    if (threadIdx.x == 0) any = 0;
    any = 1;  // error shared-race: any
    __syncthreads();
    out[threadIdx.x] = any;
}

int main() {
    guarded_maximum<<<3, 64>>>();
    guards_on_two_lines<<<2, 64>>>();
    guarded_bit<<<2, 64>>>();
    maximum_summed_too_early<<<1, 64>>>();
    maximum_passed_on_too_early<<<1, 64>>>();
    winner_picked_too_early<<<1, 64>>>();
    sum_read_by_a_lucky_thread<<<1, 64>>>();
    last_ticket_resets<<<3, 40>>>();
    first_ticket_resets<<<1, 2>>>();
    stops_when_found<<<3, 64>>>();
    block_stops_when_found<<<3, 64>>>();
    volatile_data<<<1, 64>>>();
    volatile_data_only_compared<<<1, 64>>>();
    volatile_sums_of_other_blocks<<<3, 1>>>();
    volatile_total_without_barrier<<<1, 64>>>();
    volatile_loop_condition<<<1, 32>>>();
    polls_through_a_function<<<3, 1>>>();
    flag_and_value_in_one_word<<<3, 1>>>();
    volatile_unlock<<<3, 40>>>();
    plain_unlock<<<2, 1>>>();
    flag_cleared_without_barrier<<<1, 32>>>();
    assert(cudaDeviceSynchronize() == cudaSuccess);
}
