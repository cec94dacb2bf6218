// Code that looks harmless, but ends a kernel on a GPU. Each thread meets one fault.
__constant__ float weights[5];
__constant__ float offsets[4];

__device__ __noinline__ int walk(int depth, int pick) {
    volatile int scratch[64];
    for (int i = 0; i < 64; ++i) scratch[i] = i + depth;
    if (depth == 0) return 0;
    // error local-out-of-bounds: overflowed its stack of 1024 bytes
    const int below = walk(depth - 1, pick);
    return below + scratch[pick];
}

__device__ float power(float x, int n) {
    return n == 0 ? 1 : x * power(x, n - 1);  // error local-out-of-bounds: 65 calls deep
}

__device__ void down(int* out, int n);
__device__ void up(int* out, int n) {
    if (n > 0) down(out, n - 1);
    out[n % 4] = n;
}
__device__ void down(int* out, int n) {
    up(out, n);  // error local-out-of-bounds: overflowed its stack
}

__global__ void fault(int* out, int n) {
    __shared__ float first[129];
    __shared__ float second[129];
    int bins[8] = {};
    int count = 0;
    switch (threadIdx.x) {
        case 0: out[4] = walk(n / 10, 3); break;
        case 1: out[5] = power(1.5f, n); break;
        case 2: up(out, n); break;
        case 3:
            atomicAdd(&bins[n % 8], 1);  // error trap: on bins, which is in local memory
            break;
        case 4:
            atomicMax(&count, n);  // error trap: a variable of its own
            break;
        case 5:
            atomicAdd(&weights[0], 1);  // error trap: in constant memory
            break;
        case 6:
            *reinterpret_cast<float4*>(first) = float4{};
            *reinterpret_cast<float4*>(second + 3) = float4{};
            // error misaligned-access: second does not start at a multiple of 16
            *reinterpret_cast<float4*>(second) = float4{};
            break;
        default:
            // error misaligned-access: offsets does not start at a multiple of 8
            out[6] = *reinterpret_cast<double*>(offsets);
    }
}

int main() {
    int* out;
    cudaMalloc(&out, 64);
    fault<<<1, 8>>>(out, 100);
}
