// Right programs that come close to the faults of a thread's stack and of wide accesses.
#include <cstdio>

// These become loops.
__device__ int sum_to(int n) {
    return n == 0 ? 0 : n + sum_to(n - 1);
}
__device__ int count_down(int n, int seen) {
    return n == 0 ? seen : count_down(n - 1, seen + 2);
}

__device__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ float power(float x, int n) {
    return n == 0 ? 1 : x * power(x, n - 1);
}

__device__ void quicksort(int* values, int low, int high) {
    if (low >= high) return;
    const int pivot = values[high];
    int split = low;
    for (int i = low; i < high; ++i) {
        if (values[i] > pivot) continue;
        const int value = values[i];
        values[i] = values[split];
        values[split++] = value;
    }
    values[high] = values[split];
    values[split] = pivot;
    quicksort(values, low, split - 1);
    quicksort(values, split + 1, high);
}

__device__ __noinline__ int walk(int depth, int pick) {
    volatile int scratch[64];
    for (int i = 0; i < 64; ++i) scratch[i] = i + depth;
    if (depth == 0) return 0;
    const int below = walk(depth - 1, pick);
    return below + scratch[pick];
}

__device__ __noinline__ int look_up(int pick) {
    volatile int table[1024];
    for (int i = 0; i < 1024; ++i) table[i] = i * i;
    return table[pick];
}

__global__ void shallow(int* out, int n) {
    out[0] = sum_to(100 * n) + count_down(100 * n, 0);
    out[1] = fibonacci(n + 5) + static_cast<int>(power(1.5f, 3 * n));
    for (int i = 0; i < 200; ++i) out[2 + i] = i * 77 % 200;
    quicksort(out + 2, 0, 199);
}

__global__ void large_frame(int* out, int pick) {
    *out = look_up(pick);
}
__global__ void deep(int* out, int depth) {
    *out = walk(depth, 3);
}

__global__ void wide(int* out) {
    __shared__ float first[129];
    __shared__ __align__(16) float second[129];
    extern __shared__ float third[];
    const float4 four = make_float4(1, 2, 3, threadIdx.x);
    reinterpret_cast<float4*>(first)[threadIdx.x] = four;
    reinterpret_cast<float4*>(second)[threadIdx.x] = four;
    reinterpret_cast<float4*>(third)[threadIdx.x] = four;
    __syncthreads();
    out[threadIdx.x] =
        first[127 - threadIdx.x] + second[127 - threadIdx.x] + third[127 - threadIdx.x];
}

void show(const int* out, int count) {
    int values[4] = {};
    printf("%s", cudaGetErrorName(cudaMemcpy(values, out, count * 4, cudaMemcpyDeviceToHost)));
    for (int i = 0; i < count; ++i) printf(" %d", values[i]);
    printf("\n");
}

int main() {
    int* out;
    cudaMalloc(&out, 1024);
    shallow<<<1, 1>>>(out, 10);
    show(out, 4);
    wide<<<1, 32, 512>>>(out);
    show(out, 4);
    large_frame<<<1, 1>>>(out, 30);
    show(out, 1);
    cudaDeviceSetLimit(cudaLimitStackSize, 48 << 10);
    deep<<<1, 1>>>(out, 100);
    show(out, 1);
    cudaFree(out);
}
