// What the runtime answers to misused events, pitches and frees.
#include <cstdio>
#define SHOW(call) printf("%d %s\n", ++step, cudaGetErrorName(call))
int main() {
    int step = 0, host[64] = {}, *device, *pinned;
    float time;
    cudaEvent_t plain, untimed;
    cudaMalloc(&device, 256);
    cudaMallocHost(&pinned, 256);
    cudaEventCreate(&plain);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    SHOW(cudaEventQuery(plain));
    SHOW(cudaEventElapsedTime(&time, plain, plain));
    cudaEventRecord(plain);
    cudaEventRecord(untimed);
    cudaDeviceSynchronize();
    SHOW(cudaEventElapsedTime(&time, plain, untimed));
    SHOW(cudaEventElapsedTime(&time, plain, plain));
    SHOW(cudaMemcpy2D(device, 16, host, 32, 32, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 128, host, 32, 32, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 4, static_cast<cudaMemcpyKind>(7)));
    SHOW(cudaMemcpy(pinned, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFree(pinned));
    SHOW(cudaMalloc(static_cast<void**>(nullptr), 4));
    SHOW(cudaStreamDestroy(nullptr));
}
