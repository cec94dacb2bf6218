// What a new device takes over from the one that cudaDeviceReset destroyed, and what it does not.
#include <cassert>

__managed__ int total = 1;

__global__ void add(int amount) {
    total += amount;
}

int main() {
    cudaStream_t old_stream, new_stream;
    cudaEvent_t old_event, new_event;
    cudaStreamCreate(&old_stream);
    cudaEventCreate(&old_event);
    add<<<1, 1, 0, old_stream>>>(2);
    cudaEventRecord(old_event, old_stream);
    cudaDeviceReset();
    assert(total == 3);

    cudaStreamCreate(&new_stream);
    cudaEventCreate(&new_event);
    cudaStreamQuery(old_stream);  // warning failed-call: cudaDeviceReset destroyed the stream
    cudaEventQuery(old_event);    // warning failed-call: cudaDeviceReset destroyed the event
    add<<<1, 1, 0, new_stream>>>(4);
    cudaEventRecord(new_event, new_stream);
    const int early = total;  // error missing-sync: the kernel add
    assert(cudaEventSynchronize(new_event) == cudaSuccess && total >= early);

    // error failed-call: must not call CUDA
    cudaLaunchHostFunc(new_stream, [](void*) { cudaDeviceReset(); }, nullptr);
    assert(cudaEventQuery(new_event) == cudaSuccess);
}
