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

Signal* copy_to_device(const Signal& signal) {
    size_t bytes = signal.length * sizeof(int);
    // The host cannot write to a struct on the device, so it prepares this one and sends it whole.
    Signal draft = signal;
    draft.samples = nullptr;
    Signal* copy = nullptr;
    try {
        CUDA_CHECK(cudaMalloc(&draft.samples, bytes));
        CUDA_CHECK(cudaMemcpy(draft.samples, signal.samples, bytes, cudaMemcpyHostToDevice));
        CUDA_CHECK(cudaMalloc(&copy, sizeof(Signal)));
        CUDA_CHECK(cudaMemcpy(copy, &draft, sizeof(Signal), cudaMemcpyHostToDevice));
    } catch (...) {
        // The caller will never get these pointers. One that is still nullptr is safe to free.
        CUDA_CHECK_NOTHROW(cudaFree(draft.samples));
        CUDA_CHECK_NOTHROW(cudaFree(copy));
        throw;
    }
    return copy;
}

void free_on_device(Signal* copy) {
    // Nor can the host read copy->samples. It has to fetch the struct to learn that address.
    Signal fetched;
    CUDA_CHECK(cudaMemcpy(&fetched, copy, sizeof(Signal), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(fetched.samples));
    CUDA_CHECK(cudaFree(copy));
}
