// Which calls make the host wait, and what it may touch until it has.
#include <cassert>
#include <cstdlib>

__global__ void set(int* out, int value) {
    *out = value;
}
__global__ void copy(const int* in, int* out) {
    *out = *in;
}

int *first, *second, *pinned, plain[2];
volatile int seen;

void copies_that_return_early() {
    set<<<1, 1>>>(pinned, 7);
    cudaMemcpy(second, first, 4, cudaMemcpyDeviceToDevice);
    seen = *pinned;  // error missing-sync: the kernel set

    // This waits for the kernel before it, but not for its own data to arrive.
    set<<<1, 1>>>(pinned, 8);
    cudaMemcpy(first, plain, 4, cudaMemcpyHostToDevice);
    assert(*pinned == 8);
    cudaStream_t late;
    cudaStreamCreateWithFlags(&late, cudaStreamNonBlocking);
    copy<<<1, 1, 0, late>>>(first, pinned);  // error stream-race: before its data has arrived
    cudaDeviceSynchronize();

    cudaMemcpy(first, pinned, 4, cudaMemcpyHostToDevice);
    copy<<<1, 1, 0, late>>>(first, second);
    cudaDeviceSynchronize();
}

void stream_made_late() {
    set<<<1, 1>>>(first, 1);
    cudaStream_t late;
    cudaStreamCreateWithFlags(&late, cudaStreamNonBlocking);
    copy<<<1, 1, 0, late>>>(first, second);  // error stream-race: The kernel set
    cudaDeviceSynchronize();
}

void long_queue(cudaStream_t busy, cudaStream_t other) {
    cudaEvent_t half;
    cudaEventCreate(&half);
    for (int i = 0; i < 600; ++i) {
        set<<<1, 1, 0, busy>>>(first + i, i);
        if (i == 299) cudaEventRecord(half, busy);
    }
    copy<<<1, 1, 0, other>>>(first, second);  // error stream-race: wrote first[0]
    cudaStreamWaitEvent(other, half);
    copy<<<1, 1, 0, other>>>(first + 299, second);
    copy<<<1, 1, 0, other>>>(first + 300, second);  // error stream-race: wrote first[300]
    cudaDeviceSynchronize();
}

void pooled_memory(cudaStream_t owner, cudaStream_t other) {
    int* pooled;
    cudaMallocAsync(&pooled, 4, owner);
    set<<<1, 1, 0, other>>>(pooled, 1);  // error stream-race: The cudaMallocAsync
    cudaFree(pooled);                    // error missing-sync: freed pooled without waiting
    cudaDeviceSynchronize();
}

void harmless_then_early() {
    set<<<1, 1>>>(pinned, 1);
    for (int i = 1; i < 16; ++i) pinned[i] = i;
    seen = pinned[0];  // error missing-sync: used pinned
    cudaDeviceSynchronize();
}

void registered_memory() {
    int* large = static_cast<int*>(calloc(1 << 20, 4));
    cudaHostRegister(large, 4 << 20, cudaHostRegisterDefault);
    cudaMemcpyAsync(large, first, 4, cudaMemcpyDeviceToHost);
    cudaMemcpyAsync(large + 1, first + 1, 4, cudaMemcpyDeviceToHost);
    large[5000] = 1;
    seen = large[0];  // error missing-sync: the cudaMemcpyAsync
    cudaDeviceSynchronize();
    cudaMemcpyAsync(first, large + 5000, 4, cudaMemcpyHostToDevice);
    assert(large[1] == 1 && large[5000] == 1);
    large[5000] = 2;  // error missing-sync: changed
    cudaHostUnregister(large);
    free(large);
}

void unrelated_managed_memory() {
    int* managed;
    cudaMallocManaged(&managed, 4);
    *managed = 1;
    set<<<1, 1>>>(first, *managed);
    seen = *managed;  // warning missing-sync: while the kernel set
    cudaFree(managed);
}

int main() {
    cudaMalloc(&first, 4096);
    cudaMalloc(&second, 4);
    cudaMallocHost(&pinned, 64);
    stream_made_late();
    copies_that_return_early();
    cudaStream_t streams[2];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    long_queue(streams[0], streams[1]);
    pooled_memory(streams[0], streams[1]);
    harmless_then_early();
    registered_memory();
    unrelated_managed_memory();
    cudaDeviceReset();
}
