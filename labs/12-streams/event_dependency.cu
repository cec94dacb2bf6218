// Four kernels, two of which do not need each other:
//
//             ┌──▶ square ──┐
//     clamp ──┤             ├──▶ add
//             └──▶ triple ──┘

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

// Queues the four kernels and returns, without ever making the host wait. square and triple must be
// free to overlap. To the caller, it must be as if all four were in `first`: they start after what
// it has queued there, and finish before what it queues there next. n is at least 1.
void queue_diamond(int* data, int* squares, int* triples, int* out, int n, cudaStream_t first,
                   cudaStream_t second) {
    int blocks = (n + 255) / 256;
    // TODO: use events to make each kernel wait for its inputs, and destroy them afterwards.
    CUDA_CHECK_LAUNCH(clamp<<<blocks, 256, 0, first>>>(data, n));
    CUDA_CHECK_LAUNCH(square<<<blocks, 256, 0, first>>>(data, squares, n));
    CUDA_CHECK_LAUNCH(triple<<<blocks, 256, 0, second>>>(data, triples, n));
    CUDA_CHECK_LAUNCH(add<<<blocks, 256, 0, first>>>(squares, triples, out, n));
}
