#include "cuda_graph.cu"

#include <labkit_driver.cuh>

// The two recordings stand for the caller's own work, before and after.
void simulate(float* rabbits, float* foxes, float* births, float* deaths, int n, int days) {
    cudaStream_t stream;
    cudaEvent_t callers_work;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaEventCreate(&callers_work);
    cudaEventRecord(callers_work, stream);
    simulate(rabbits, foxes, births, deaths, n, days, stream);
    cudaEventRecord(callers_work, stream);
    cudaEventDestroy(callers_work);
    cudaStreamDestroy(stream);
}
LABKIT_EXPORT(simulate, void(float*, float*, float*, float*, int, int));
