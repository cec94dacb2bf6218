#include <cudalab/check.hpp>

constexpr int THREADS = 256;

__global__ void count_births(const float* rabbits, const float* foxes, float* births, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) births[i] = rabbits[i] * (0.1f - 0.02f * foxes[i]);
}

__global__ void count_deaths(const float* rabbits, const float* foxes, float* deaths, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) deaths[i] = foxes[i] * (0.1f - 0.01f * rabbits[i]);
}

__global__ void update(float* rabbits, float* foxes, const float* births, const float* deaths,
                       int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= n) return;
    rabbits[i] += births[i];
    foxes[i] -= deaths[i];
}

// Nothing runs here. The launches become nodes, and the order of the streams becomes edges.
cudaGraphExec_t capture_day(float* rabbits, float* foxes, float* births, float* deaths, int n,
                            cudaStream_t stream) {
    int blocks = (n + THREADS - 1) / THREADS;
    cudaStream_t side;
    cudaEvent_t forked, joined;
    CUDA_CHECK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
    CUDA_CHECK(cudaEventCreateWithFlags(&forked, cudaEventDisableTiming));
    CUDA_CHECK(cudaEventCreateWithFlags(&joined, cudaEventDisableTiming));

    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    // This wait brings `side` into the capture. The event is recorded before count_births, so that
    // count_deaths does not depend on that kernel.
    CUDA_CHECK(cudaEventRecord(forked, stream));
    CUDA_CHECK(cudaStreamWaitEvent(side, forked));
    CUDA_CHECK_LAUNCH(count_births<<<blocks, THREADS, 0, stream>>>(rabbits, foxes, births, n));
    CUDA_CHECK_LAUNCH(count_deaths<<<blocks, THREADS, 0, side>>>(rabbits, foxes, deaths, n));
    // This one becomes the edge from count_deaths to update.
    CUDA_CHECK(cudaEventRecord(joined, side));
    CUDA_CHECK(cudaStreamWaitEvent(stream, joined));
    CUDA_CHECK_LAUNCH(update<<<blocks, THREADS, 0, stream>>>(rabbits, foxes, births, deaths, n));
    cudaGraph_t graph;
    CUDA_CHECK(cudaStreamEndCapture(stream, &graph));

    // The executable graph is a complete copy, so all that was used to describe it can go.
    cudaGraphExec_t one_day;
    CUDA_CHECK(cudaGraphInstantiate(&one_day, graph));
    CUDA_CHECK(cudaGraphDestroy(graph));
    CUDA_CHECK(cudaEventDestroy(forked));
    CUDA_CHECK(cudaEventDestroy(joined));
    CUDA_CHECK(cudaStreamDestroy(side));
    return one_day;
}

void simulate(float* rabbits, float* foxes, float* births, float* deaths, int n, int days,
              cudaStream_t stream) {
    cudaGraphExec_t one_day = capture_day(rabbits, foxes, births, deaths, n, stream);
    // The launches are in one stream, so each day starts when the day before has finished.
    for (int day = 0; day < days; ++day) CUDA_CHECK(cudaGraphLaunch(one_day, stream));
    // Launches that are still queued run to their end.
    CUDA_CHECK(cudaGraphExecDestroy(one_day));
}
