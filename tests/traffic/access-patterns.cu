// One launch per access pattern, for comparing memory-traffic counters with a profiler's.
#include <cstdio>
constexpr int kThreads = 4096;
constexpr int kSide = 64;
struct Particle {
    float x, y, z;
};

__global__ void contiguous(float* out, const float* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}
__global__ void offset_by_one(float* out, const float* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i + 1];
}
__global__ void stride_two(float* out, const float* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[2 * i];
}
__global__ void stride_32(float* out, const float* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[32 * i];
}
__global__ void broadcast(float* out, const float* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[blockIdx.x];
}
__global__ void array_of_structs(float* out, const Particle* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i].x + in[i].y + in[i].z;
}
__global__ void vector_load(float4* out, const float4* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}
__global__ void transpose_naive(float* out, const float* in) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    out[x * kSide + y] = in[y * kSide + x];
}
template <int Pad>
__device__ void transpose_through_tile(float* out, const float* in) {
    __shared__ float tile[32][32 + Pad];
    tile[threadIdx.y][threadIdx.x] =
        in[(blockIdx.y * 32 + threadIdx.y) * kSide + blockIdx.x * 32 + threadIdx.x];
    __syncthreads();
    out[(blockIdx.x * 32 + threadIdx.y) * kSide + blockIdx.y * 32 + threadIdx.x] =
        tile[threadIdx.x][threadIdx.y];
}
__global__ void transpose_tiled(float* out, const float* in) {
    transpose_through_tile<0>(out, in);
}
__global__ void transpose_padded(float* out, const float* in) {
    transpose_through_tile<1>(out, in);
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 32 * kThreads * sizeof(float));
    cudaMalloc(&out, 4 * kThreads * sizeof(float));
    cudaMemset(in, 0, 32 * kThreads * sizeof(float));
    const int blocks = kThreads / 256;
    const dim3 tiles(kSide / 32, kSide / 32), tile(32, 32);
    contiguous<<<blocks, 256>>>(out, in);
    offset_by_one<<<blocks, 256>>>(out, in);
    stride_two<<<blocks, 256>>>(out, in);
    stride_32<<<blocks, 256>>>(out, in);
    broadcast<<<blocks, 256>>>(out, in);
    array_of_structs<<<blocks, 256>>>(out, reinterpret_cast<Particle*>(in));
    vector_load<<<blocks, 256>>>(reinterpret_cast<float4*>(out), reinterpret_cast<float4*>(in));
    transpose_naive<<<tiles, tile>>>(out, in);
    transpose_tiled<<<tiles, tile>>>(out, in);
    transpose_padded<<<tiles, tile>>>(out, in);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(in);
    cudaFree(out);
}
