#include <cudalab/check.hpp>

__global__ void clamp(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] = max(data[i], 0);
}

__global__ void square(const int* data, int* squares, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) squares[i] = data[i] * data[i];
}

__global__ void triple(const int* data, int* triples, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) triples[i] = 3 * data[i];
}

__global__ void add(const int* squares, const int* triples, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = squares[i] + triples[i];
}

void queue_diamond(int* data, int* squares, int* triples, int* out, int n, cudaStream_t first,
                   cudaStream_t second) {
    int blocks = (n + 255) / 256;
    // These only order work, so they need not note the time.
    cudaEvent_t clamped, tripled;
    CUDA_CHECK(cudaEventCreateWithFlags(&clamped, cudaEventDisableTiming));
    CUDA_CHECK(cudaEventCreateWithFlags(&tripled, cudaEventDisableTiming));

    CUDA_CHECK_LAUNCH(clamp<<<blocks, 256, 0, first>>>(data, n));
    // An event stands for everything before it in its stream. After square would be too late.
    CUDA_CHECK(cudaEventRecord(clamped, first));
    CUDA_CHECK_LAUNCH(square<<<blocks, 256, 0, first>>>(data, squares, n));

    CUDA_CHECK(cudaStreamWaitEvent(second, clamped));
    CUDA_CHECK_LAUNCH(triple<<<blocks, 256, 0, second>>>(data, triples, n));
    CUDA_CHECK(cudaEventRecord(tripled, second));

    // add follows square because they share a stream, and triple because of this wait.
    CUDA_CHECK(cudaStreamWaitEvent(first, tripled));
    CUDA_CHECK_LAUNCH(add<<<blocks, 256, 0, first>>>(squares, triples, out, n));

    // The GPU may not have reached them yet. CUDA keeps an event for as long as it is needed.
    CUDA_CHECK(cudaEventDestroy(clamped));
    CUDA_CHECK(cudaEventDestroy(tripled));
}
