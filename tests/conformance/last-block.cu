// A one-launch sum: the block that draws the last ticket adds the partial sums and resets the
// counter. Launched twice.
#include <cstdio>
const int T = 64, N = 1000;
__device__ unsigned tickets = 0;

__device__ float blockSum(float v) {
    __shared__ float s[T];
    s[threadIdx.x] = v;
    for (int reach = T / 2; reach > 0; reach /= 2) {
        __syncthreads();
        if (threadIdx.x < reach) s[threadIdx.x] += s[threadIdx.x + reach];
    }
    return threadIdx.x == 0 ? s[0] : 0;
}
__global__ void sum(const float* in, int n, volatile float* partial, float* result) {
    __shared__ bool last;
    int i = blockIdx.x * T + threadIdx.x;
    float own = blockSum(i < n ? in[i] : 0);
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = own;
        __threadfence();
        last = atomicAdd(&tickets, 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (last) {
        float total = blockSum(threadIdx.x < gridDim.x ? partial[threadIdx.x] : 0);
        if (threadIdx.x == 0) {
            *result = total;
            tickets = 0;
        }
    }
}
int main() {
    float in[N], *din, *partial, *result;
    for (int i = 0; i < N; i++) in[i] = i * 11 % 47 - 9;
    cudaMalloc(&din, sizeof in);
    cudaMalloc(&partial, T * sizeof(float));
    cudaMalloc(&result, sizeof(float));
    cudaMemcpy(din, in, sizeof in, cudaMemcpyHostToDevice);
    const int sizes[] = {N, 333};
    for (int n : sizes) {
        float got, want = 0;
        unsigned left;
        sum<<<(n + T - 1) / T, T>>>(din, n, partial, result);
        cudaMemcpy(&got, result, sizeof got, cudaMemcpyDeviceToHost);
        cudaMemcpyFromSymbol(&left, tickets, sizeof left);
        for (int i = 0; i < n; i++) want += in[i];
        printf("%d values: sum %g, host sum %g, counter %u\n", n, got, want, left);
    }
    cudaFree(din);
    cudaFree(partial);
    cudaFree(result);
    return 0;
}
