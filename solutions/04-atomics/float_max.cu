__device__ void atomic_max_float(float* address, float value) {
    // atomicCAS only compares and stores bits, so it does not mind that they are a float's.
    int* bits = (int*)address;
    // This first guess may be out of date at once. That is safe: the swap checks it.
    int expected = *bits;

    // Compare as floats. As ints, the bits of negative floats sort the wrong way round.
    while (value > __int_as_float(expected)) {
        int found = atomicCAS(bits, expected, __float_as_int(value));
        if (found == expected) return;
        // Another thread got in first. Its value may be larger than ours, so decide again.
        expected = found;
    }
}

__global__ void find_largest(const float* values, int n, float* largest) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomic_max_float(largest, values[i]);
    }
}
