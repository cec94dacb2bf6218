// A warp's neighbouring accesses are checked as one range, and reads of shared memory are put off
// until something could race with them.
#include <cassert>

__device__ __align__(16) int words[256];
__device__ int sink[256];

__global__ void same_range_in_two_blocks() {
    words[threadIdx.x] = blockIdx.x + 1;  // error global-race: no particular order
}

__global__ void shifted_by_one() {
    const int next = words[threadIdx.x + 1];
    words[threadIdx.x] = next + 1;  // error global-race: words[1]
}

__global__ void partial_warps_overlap(int overlap) {
    if (threadIdx.x < 20) words[threadIdx.x] = 11;
    if (threadIdx.x < 40) return;
    words[threadIdx.x - 20 - overlap] = 12;  // error global-race: words[19]
}

__global__ void partial_warps_meet() {
    if (threadIdx.x < 20) words[threadIdx.x] = 13;
    if (threadIdx.x >= 40) words[threadIdx.x - 20] = 14;
}

__global__ void range_made_of_two_halves() {
    for (int half = 0; half < 2; ++half) {
        if (threadIdx.x / 16 == half) words[threadIdx.x] = 15;
    }
    if (threadIdx.x == 31) sink[0] = words[0];  // error global-race: words[0]
}

__global__ void range_with_holes() {
    if (threadIdx.x % 2 == 0) words[threadIdx.x] = 16;
    if (threadIdx.x == 0) sink[0] = words[1];
    if (threadIdx.x == 0) sink[1] = words[30];  // error global-race: words[30]
}

__global__ void bytes_after_words() {
    words[threadIdx.x] = 17;
    sink[threadIdx.x] = reinterpret_cast<char*>(words)[threadIdx.x];  // error global-race: words[0]
}

__global__ void own_bytes_after_words() {
    words[threadIdx.x] = 18;
    reinterpret_cast<char*>(words)[4 * threadIdx.x + 3] = 1;
}

__global__ void shorts_after_bytes() {
    reinterpret_cast<char*>(words)[threadIdx.x] = 19;
    sink[threadIdx.x] =
        reinterpret_cast<short*>(words)[threadIdx.x];  // error global-race: words[0]
}

__global__ void last_word_of_a_vector() {
    reinterpret_cast<int4*>(words)[threadIdx.x] = make_int4(1, 2, 3, 4);
    sink[threadIdx.x] = words[4 * threadIdx.x + 3];
    if (threadIdx.x == 0) sink[0] = words[127];  // error global-race: Thread 31 of block 0 wrote
}

__global__ void plain_read_among_atomics() {
    atomicAdd(&words[threadIdx.x * 7 % 32], 1);
    if (threadIdx.x == 0) sink[0] = words[7];  // error global-race: atomically updated
}

__global__ void write_after_scattered_reads() {
    const int value = words[threadIdx.x * 7 % 32];
    if (threadIdx.x == 0) words[7] = value + 1;  // error global-race: words[7]
}

__global__ void tile_without_second_barrier() {
    __shared__ int tile[64];
    for (int turn = 0; turn < 2; ++turn) {
        tile[threadIdx.x] = turn;
        __syncthreads();
        sink[threadIdx.x] = tile[63 - threadIdx.x];  // error shared-race: tile[
    }
}

__global__ void byte_written_after_broadcast() {
    __shared__ int tile[32];
    tile[threadIdx.x] = 0;
    __syncthreads();
    sink[threadIdx.x] = tile[5];
    if (threadIdx.x == 5) reinterpret_cast<char*>(tile)[21] = 1;  // error shared-race: tile[5]
}

__global__ void write_after_many_reads() {
    __shared__ int tile[32];
    tile[threadIdx.x] = 0;
    __syncthreads();
    int sum = tile[31 - threadIdx.x];
    for (int turn = 0; turn < 5000; ++turn) sum += tile[0];
    if (threadIdx.x == 9) tile[9] = sum + 1;  // error shared-race: tile[9]
}

__global__ void reads_ordered_by_each_kind_of_wait() {
    __shared__ int tile[32];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    int other = tile[31 - threadIdx.x];
    __syncwarp();
    tile[threadIdx.x] = other;
    __syncthreads();
    other = tile[31 - threadIdx.x];
    __syncthreads();
    tile[threadIdx.x] = other;
    assert(other == threadIdx.x);
}

__global__ void last_lane_past_the_end(const int* data) {
    sink[threadIdx.x] = data[threadIdx.x + 1];  // error global-out-of-bounds: Thread 31 of block 0
}

__global__ void middle_lane_astray(const int* data) {
    const int index = threadIdx.x == 17 ? -1 : threadIdx.x;
    sink[threadIdx.x] = data[index];  // error global-out-of-bounds: Thread 17 of block 0
}

__global__ void one_unset_element(const int* data) {
    sink[threadIdx.x] = data[threadIdx.x] + 1;  // error uninitialized-global: Thread 31 of block 0
}

__global__ void one_unset_byte(const char* data) {
    // error uninitialized-global: Thread 28 of block 0
    if (threadIdx.x < 29) sink[threadIdx.x] = data[96 + threadIdx.x] + 1;
}

__global__ void one_unset_bin(int* data) {
    atomicAdd(&data[31 - threadIdx.x], 1);  // error uninitialized-global: Thread 0 of block 0
}

__device__ int handed_back(int value) {
    return value;
}

__global__ void unset_through_a_call() {
    __shared__ int tile[32];
    if (threadIdx.x != 9) tile[threadIdx.x] = 1;
    const int copy = handed_back(tile[threadIdx.x]);  // error uninitialized-shared: tile[9]
    sink[threadIdx.x] = copy * 2;
}

__global__ void one_lane_misaligned() {
    const char* start = reinterpret_cast<char*>(&words[threadIdx.x]) + (threadIdx.x == 20);
    sink[threadIdx.x] = *reinterpret_cast<const int*>(start);  // error misaligned-access: Thread 20
}

int main() {
    same_range_in_two_blocks<<<2, 32>>>();
    shifted_by_one<<<1, 32>>>();
    partial_warps_overlap<<<1, 50>>>(1);
    partial_warps_meet<<<1, 50>>>();
    range_made_of_two_halves<<<1, 32>>>();
    range_with_holes<<<1, 32>>>();
    bytes_after_words<<<1, 32>>>();
    own_bytes_after_words<<<1, 32>>>();
    shorts_after_bytes<<<1, 32>>>();
    last_word_of_a_vector<<<1, 32>>>();
    plain_read_among_atomics<<<1, 32>>>();
    write_after_scattered_reads<<<1, 32>>>();
    tile_without_second_barrier<<<1, 64>>>();
    byte_written_after_broadcast<<<1, 32>>>();
    write_after_many_reads<<<1, 32>>>();
    reads_ordered_by_each_kind_of_wait<<<1, 32>>>();

    int* data;
    cudaMalloc(&data, 32 * sizeof(int));
    cudaMemset(data, 0, 31 * sizeof(int));
    one_unset_element<<<1, 32>>>(data);
    one_unset_byte<<<1, 32>>>(reinterpret_cast<char*>(data));
    one_unset_bin<<<1, 32>>>(data);
    last_lane_past_the_end<<<1, 32>>>(data);
    middle_lane_astray<<<1, 32>>>(data);
    cudaFree(data);

    unset_through_a_call<<<1, 32>>>();
    one_lane_misaligned<<<1, 32>>>();
}
