// Ways to learn that work has finished without a synchronise call, and things that are no such way.
#include <cassert>
#include <thread>

__global__ void set(int* out) {
    *out = 1;
}
__global__ void count(int* out) {
    __threadfence();
    atomicAdd(out, 1);
}
__global__ void publish(int* data, int* flag) {
    *data = 1;
    __threadfence_system();
    atomicExch(flag, 1);
}

int *pinned, *device;
volatile int seen;
cudaStream_t stream, other;
cudaEvent_t start, stop;

void queries() {
    set<<<1, 1>>>(pinned);
    cudaEventRecord(stop);
    for (int i = 0; i < 100; ++i) cudaEventQuery(stop);
    for (int i = 0; i < 100; ++i) {
        (void)cudaStreamQuery(0);
    }
    seen = *pinned;  // error missing-sync: the kernel set

    set<<<1, 1>>>(pinned);
    for (; cudaStreamQuery(0);) {
    }
    assert(*pinned == 1);

    set<<<1, 1>>>(pinned);
    while (true) {
        seen = (int)cudaStreamQuery(0);
        if (seen == cudaSuccess) break;
    }
    assert(*pinned == 1);
}

void host_functions() {
    set<<<1, 1, 0, stream>>>(pinned);
    set<<<1, 1, 0, stream>>>(device);
    set<<<1, 1, 0, other>>>(pinned + 1);
    cudaEventRecord(start, stream);
    cudaEventRecord(stop, stream);
    const auto look = [](void*) {
        std::thread([] { assert(pinned[0] == 1); }).join();
        seen = pinned[1];  // error missing-sync: the kernel set
    };
    cudaLaunchHostFunc(stream, look, nullptr);
    seen = pinned[0];                 // error unsupported: cannot see such a wait
    set<<<1, 1, 0, other>>>(device);  // error unsupported: cannot see such a wait
    float time;
    cudaEventElapsedTime(&time, start, stop);  // error unsupported: cannot see such a wait
    set<<<1, 1, 0, stream>>>(pinned + 2);
    seen = pinned[2];  // error missing-sync: the kernel set
    cudaDeviceSynchronize();
}

void flags() {
    publish<<<1, 1>>>(pinned, pinned + 3);
    while (*(volatile int*)(pinned + 3) == 0) {  // error unsupported: cannot see such a wait
    }
    cudaDeviceSynchronize();
    count<<<1, 1>>>(pinned);
    seen = *pinned;  // error missing-sync: the kernel count
}

int main() {
    cudaMallocHost(&pinned, 16);
    cudaMalloc(&device, 4);
    cudaStreamCreate(&stream);
    cudaStreamCreate(&other);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    queries();
    host_functions();
    flags();

    cudaStreamDestroy(stream);
    set<<<1, 1, 0, stream>>>(device);       // error failed-call: already destroyed
    cudaMemsetAsync(device, 0, 4, stream);  // error failed-call: already destroyed
    cudaDeviceReset();
    set<<<1, 1, 0, other>>>(device);  // error failed-call: cudaDeviceReset destroyed the stream
}
