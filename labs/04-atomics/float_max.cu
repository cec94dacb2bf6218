// CUDA has atomicMax for integers, but not for float. Build one from atomicCAS.

// The values are ordinary numbers, never NaN. They may be negative.
__device__ void atomic_max_float(float* address, float value) {
    // TODO: do the same as this, but as one indivisible step.
    if (value > *address) {
        *address = value;
    }
}

// *largest starts at minus infinity.
__global__ void find_largest(const float* values, int n, float* largest) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomic_max_float(largest, values[i]);
    }
}
