// Three kernels run in turn, each with a table of its own. Whichever of them is given a bad
// table, this code blames the copy at the end.

__global__ void add(int* data, const int* offsets) {
    data[threadIdx.x] += offsets[threadIdx.x];
}

__global__ void multiply(int* data, const int* factors) {
    data[threadIdx.x] *= factors[threadIdx.x];
}

__global__ void cap(int* data, const int* limits) {
    data[threadIdx.x] = min(data[threadIdx.x], limits[threadIdx.x]);
}

// Returns 0 if all went well, and otherwise the number of the first step that failed.
// result is on the host, and the other arrays are on the GPU.
int run_pipeline(int* data, const int* offsets, const int* factors, const int* limits, int* result,
                 int n) {
    // TODO: return 1, 2 or 3 if that kernel faults or cannot be launched.
    add<<<1, n>>>(data, offsets);       // step 1
    multiply<<<1, n>>>(data, factors);  // step 2
    cap<<<1, n>>>(data, limits);        // step 3
    if (cudaMemcpy(result, data, n * sizeof(int), cudaMemcpyDeviceToHost) != cudaSuccess) return 4;
    return 0;
}
