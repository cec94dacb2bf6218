// Rejected launches (oversize block, zero grid, too much shared memory), Peek versus GetLastError,
// and recovery afterwards.
#include <cstdio>

__global__ void count(int* n) {
    atomicAdd(n, 1);
}

static void attempt(const char* what, dim3 grid, dim3 block, size_t shared, int* d) {
    count<<<grid, block, shared>>>(d);
    cudaError_t peek1 = cudaPeekAtLastError();
    cudaError_t peek2 = cudaPeekAtLastError();
    cudaError_t got = cudaGetLastError();
    cudaError_t after = cudaGetLastError();
    cudaError_t sync = cudaDeviceSynchronize();
    printf("%s: %s (%d, \"%s\"), peeks agree %d, then %s, sync %s\n", what, cudaGetErrorName(got),
           (int)got, cudaGetErrorString(got), peek1 == got && peek2 == got, cudaGetErrorName(after),
           cudaGetErrorName(sync));
}
int main() {
    int *d, h = 0;
    cudaMalloc(&d, sizeof(int));
    cudaMemset(d, 0, sizeof(int));
    attempt("1024 threads", 1, 1024, 0, d);
    attempt("1025 threads", 1, 1025, 0, d);
    attempt("33x32 threads", 1, dim3(33, 32), 0, d);
    attempt("block z 65", 1, dim3(1, 1, 65), 0, d);
    attempt("zero grid", 0, 32, 0, d);
    attempt("zero block", 1, 0, 0, d);
    attempt("grid y 65536", dim3(1, 65536), 1, 0, d);
    attempt("48 KB shared", 1, 8, 48 * 1024, d);
    attempt("48 KB + 1 shared", 1, 8, 48 * 1024 + 1, d);
    attempt("1 MB shared", 1, 8, 1 << 20, d);
    count<<<1, 2048>>>(d);
    count<<<2, 5>>>(d);
    printf("after a bad then a good launch: %s\n", cudaGetErrorName(cudaGetLastError()));
    cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("threads that ran: %d\n", h);
    cudaFree(d);
    return 0;
}
