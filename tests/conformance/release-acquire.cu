// One block hands a message to another through cuda::atomic_ref, with no explicit fence.
#include <cstdio>
#include <cuda/atomic>
__device__ int message[32], ready;
__device__ float largest;
__global__ void relay() {
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(ready);
    cuda::atomic_ref<float, cuda::thread_scope_device>(largest).fetch_add(
        0.25f, cuda::memory_order_relaxed);
    if (blockIdx.x == 0) message[threadIdx.x] = threadIdx.x * 3;
    __syncthreads();
    if (threadIdx.x != 0) return;
    if (blockIdx.x == 0) return flag.store(1, cuda::memory_order_release);
    while (flag.load(cuda::memory_order_acquire) == 0) {
    }
    printf("%d\n", message[31]);
}
__global__ void show() {
    printf("%g\n", largest);
}
int main() {
    relay<<<2, 32>>>();
    show<<<1, 1>>>();
    cudaDeviceSynchronize();
}
