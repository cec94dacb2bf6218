// The tests call copy_to_device, launch amplify on the result, and then call free_on_device.

#include <cudalab/check.hpp>

struct Signal {
    int length;
    int gain;
    int* samples;
};

__global__ void amplify(const Signal* signal, int* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < signal->length) {
        out[i] = signal->gain * signal->samples[i];
    }
}

// TODO: make these two functions deal with the samples as well as the struct.

// signal and its samples are on the host, and there is at least one sample. Returns a Signal on the
// device that needs neither of them any more. If a CUDA call fails, this throws, and leaks nothing.
Signal* copy_to_device(const Signal& signal) {
    Signal* copy = nullptr;
    CUDA_CHECK(cudaMalloc(&copy, sizeof(Signal)));
    CUDA_CHECK(cudaMemcpy(copy, &signal, sizeof(Signal), cudaMemcpyHostToDevice));
    return copy;
}

// Frees all that one call of copy_to_device allocated. Other copies may still be in use.
void free_on_device(Signal* copy) {
    CUDA_CHECK(cudaFree(copy));
}
