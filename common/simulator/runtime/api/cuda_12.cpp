// Other names for runtime functions, which CUDA 12 has and CUDA 13 has dropped.
#include <cuda_runtime_api.h>

#if CUDART_VERSION < 13000
extern "C" {

cudaError_t cudaThreadSynchronize() {
    return cudaDeviceSynchronize();
}

cudaError_t cudaThreadExit() {
    return cudaDeviceReset();
}

cudaError_t cudaEventElapsedTime_v2(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    return cudaEventElapsedTime(milliseconds, start, stop);
}

// Both are only hints, so the place makes no difference.
cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t size, cudaMemLocation /*to*/,
                                    unsigned /*flags*/, cudaStream_t stream) {
    return cudaMemPrefetchAsync(pointer, size, 0, stream);
}

cudaError_t cudaMemAdvise_v2(const void* pointer, size_t size, cudaMemoryAdvise advice,
                             cudaMemLocation /*where*/) {
    return cudaMemAdvise(pointer, size, advice, 0);
}

}  // extern "C"
#endif
