// Traffic where the lanes of a warp part and meet again, and with wide or narrow elements.
#include <initializer_list>

__global__ void guarded_tail(float* out, const float* in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i];
}
__global__ void rare_detour(float* out, const float* in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = in[i];
    if (__builtin_expect(i % 16 == 3, 0)) {
#pragma unroll 1
        for (int k = 0; k < n % 7; ++k) value += in[k * 64];
    }
    out[i] = value;
}
__global__ void uneven_loops(float* out, const float* in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = 0;
#pragma unroll 1
    for (int k = 0; k < i % 4; ++k) value += in[k * n + i];
    out[i] = value;
}
__global__ void two_arms(float* out, const float* in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = 1;
    if (i % 2 == 0) {
#pragma unroll 1
        for (int k = 0; k < n % 7; ++k) value += in[k + i];
    } else {
#pragma unroll 1
        for (int k = 0; k < n % 9; ++k) value *= in[k * 32 + i];
    }
    out[i] = value;
}
__global__ void search_with_break(float* out, const float* in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int k = 0;
#pragma unroll 1
    for (; k < n; ++k) {
        if (in[k * 32 + i] + k > i % 3) break;
    }
    out[i] = k;
}
__global__ void slow_maths(float* out, const float* in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = powf(in[i] + i % 3, n % 7 - 4.5f) + fmodf(i, 3);
}
__global__ void bytes(unsigned char* out, const unsigned char* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[3 * i];
}
template <typename T>
__device__ void through_shared(T* out, const T* in, int stride) {
    __shared__ T tile[1024];
    tile[threadIdx.x * stride] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[(threadIdx.x ^ 32) * stride];
}
__global__ void shared_words(float* out, const float* in, int stride) {
    through_shared(out, in, stride);
}
__global__ void shared_doubles(double* out, const double* in, int stride) {
    through_shared(out, in, stride);
}
__global__ void shared_vectors(float4* out, const float4* in, int stride) {
    through_shared(out, in, stride);
}
__global__ void shared_shorts(short* out, const short* in, int stride) {
    through_shared(out, in, stride);
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 1 << 16);
    cudaMalloc(&out, 1 << 16);
    cudaMemset(in, 0, 1 << 16);
    for (auto kernel :
         {guarded_tail, rare_detour, uneven_loops, two_arms, search_with_break, slow_maths})
        kernel<<<2, 64>>>(out, in, 101);
    bytes<<<2, 64>>>((unsigned char*)out, (unsigned char*)in);
    shared_words<<<1, 64>>>(out, in, 4);
    shared_doubles<<<1, 64>>>((double*)out, (double*)in, 2);
    shared_vectors<<<1, 64>>>((float4*)out, (float4*)in, 2);
    shared_shorts<<<1, 64>>>((short*)out, (short*)in, 8);
    cudaFree(in);
    cudaFree(out);
}
