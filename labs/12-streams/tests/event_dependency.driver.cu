#include "event_dependency.cu"

#include <labkit_driver.cuh>

// The two recordings stand for the caller's own work, before and after.
void queue_diamond(int* data, int* squares, int* triples, int* out, int n) {
    cudaStream_t first, second;
    cudaEvent_t callers_work;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreate(&callers_work);
    cudaEventRecord(callers_work, first);
    queue_diamond(data, squares, triples, out, n, first, second);
    cudaEventRecord(callers_work, first);
    cudaEventDestroy(callers_work);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
}
LABKIT_EXPORT(queue_diamond, void(int*, int*, int*, int*, int));
