// Multiplies n samples of a recording by `gain`, in place. n is from 1 to a billion.
//
// `samples` points into the middle of a longer array on the GPU. So its address is a multiple of 4,
// but not always of 16, and the floats before and after the n samples must be left alone.
//
// This version is right, but each of its loads and stores moves only one float for each lane. You
// may change both the kernel and its launch. Give no thread more than 64 samples.

#include <cstdint>
#include <cudalab/check.hpp>

__global__ void multiply(float* samples, int n, float gain) {
    // TODO: load and store a float4 wherever that is allowed.
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) samples[i] *= gain;
}

void amplify(float* samples, int n, float gain) {
    CUDA_CHECK_LAUNCH(multiply<<<(n + 255) / 256, 256>>>(samples, n, gain));
}
