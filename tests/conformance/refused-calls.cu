// Calls that the runtime refuses, and values that it corrects.
#include <cstdio>
#include <cstdlib>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

__device__ int table[4];
__global__ void nothing() {}
__global__ void allocate(int** slot, bool prints) {
    *slot = new int(7);
    if (prints) printf("allocated\n");
}
__global__ void release(int** slot) {
    delete *slot;
}

int host[64], number;

void flags(cudaStream_t stream, cudaEvent_t event) {
    void *pointer, *pinned;
    cudaStream_t other_stream;
    cudaEvent_t other_event;
    cudaMallocHost(&pinned, 4);
    SHOW(cudaMallocManaged(&pointer, 100, sizeof(int)));
    SHOW(cudaHostAlloc(&pointer, 4, 8));
    SHOW(cudaHostRegister(host, sizeof host, 16));
    SHOW(cudaHostGetDevicePointer(&pointer, pinned, 1));
    SHOW(cudaStreamCreateWithFlags(&other_stream, 8));
    SHOW(cudaEventCreateWithFlags(&other_event, 64));
    SHOW(cudaEventCreateWithFlags(&other_event, cudaEventInterprocess));
    SHOW(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
    SHOW(cudaStreamWaitEvent(stream, event, 2));
    SHOW(cudaLaunchHostFunc(stream, nullptr, nullptr));
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    cudaFreeHost(pinned);
}

void copies(int* device) {
    const cudaPitchedPtr box = make_cudaPitchedPtr(device, 16, 16, 2);
    SHOW(cudaMemcpyToSymbol(table, host, 16, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyFromSymbol(host, table, 16, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 16, host, 16, 32, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 16, host, 16, 32, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemset2D(device, 16, 0, 32, 1));
    SHOW(cudaMemset2D(device, 16, 0, 32, 2));
    SHOW(cudaMemset3D(box, 0, make_cudaExtent(16, 3, 2)));
    SHOW(cudaMemcpy3D(nullptr));
}

void registration(int* device) {
    char* pages = static_cast<char*>(aligned_alloc(4096, 4 * 4096));
    SHOW(cudaHostRegister(pages + 4096, 8192, 0));
    SHOW(cudaHostRegister(pages, 8192, 0));
    SHOW(cudaHostRegister(device, 64, 0));
    SHOW(cudaHostUnregister(pages + 4100));
    SHOW(cudaHostUnregister(pages + 4096));
    free(pages);
}

void limits(int** slot) {
    size_t size = 0;
    int* inner;
    SHOW(cudaDeviceGetLimit(&size, static_cast<cudaLimit>(77)));
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
    allocate<<<1, 1>>>(slot, false);
    cudaMemcpy(&inner, slot, sizeof inner, cudaMemcpyDeviceToHost);
    SHOW(cudaMemcpy(host, inner, 4, cudaMemcpyDeviceToHost));
    release<<<1, 1>>>(slot);
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
    SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 64 << 20));
}

int main() {
    int* device;
    cudaStream_t stream;
    cudaEvent_t event;
    cudaMalloc(&device, 256);
    cudaStreamCreateWithPriority(&stream, 0, 100);
    cudaEventCreate(&event);
    flags(stream, event);
    copies(device);
    registration(device);
    limits(reinterpret_cast<int**>(device));
    cudaStreamGetPriority(stream, &number);
    printf("priority 100 becomes %d\n", number);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, nothing, 128, 60 << 10);
    printf("blocks with 60 KiB and no opt-in: %d\n", number);
    cudaFree(device);
}
