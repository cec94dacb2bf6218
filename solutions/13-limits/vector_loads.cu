#include <cstdint>
#include <cudalab/check.hpp>

// The samples are a head of up to 3 floats, then whole float4s, then a tail of up to 3 floats.
__global__ void multiply(float* samples, int n, float gain) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    // The head reaches the next multiple of 16 bytes, unless the samples end before that.
    int past_boundary = reinterpret_cast<uintptr_t>(samples) % sizeof(float4) / sizeof(float);
    int head = min((4 - past_boundary) % 4, n);
    int vectors = (n - head) / 4;
    int tail = (n - head) % 4;

    if (i < vectors) {
        // Copying the whole float4 is what makes one wide load, and one wide store.
        float4* body = reinterpret_cast<float4*>(samples + head);
        float4 four = body[i];
        body[i] = make_float4(four.x * gain, four.y * gain, four.z * gain, four.w * gain);
    }
    if (i < head) samples[i] *= gain;
    if (i < tail) samples[n - tail + i] *= gain;
}

void amplify(float* samples, int n, float gain) {
    // A block does 1024 samples. Rounding up also gives the shortest array its one block.
    CUDA_CHECK_LAUNCH(multiply<<<(n + 1023) / 1024, 256>>>(samples, n, gain));
}
