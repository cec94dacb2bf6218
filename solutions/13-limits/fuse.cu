#include <cudalab/check.hpp>

// `loud` and `clipped` were arrays in global memory. Here they are registers, so an element costs
// 12 bytes of traffic in place of 28. The three steps keep their order.
__global__ void mix_samples(const float* __restrict__ voice, const float* __restrict__ music,
                            float* __restrict__ out, int n, float gain, float limit) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float loud = voice[i] * gain;
    float clipped = fminf(fmaxf(loud, -limit), limit);
    out[i] = clipped + music[i];
}

void mix(const float* voice, const float* music, float* out, int n, float gain, float limit) {
    CUDA_CHECK_LAUNCH(mix_samples<<<(n + 255) / 256, 256>>>(voice, music, out, n, gain, limit));
}
