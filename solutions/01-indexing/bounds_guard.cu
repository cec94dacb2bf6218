__global__ void add_one(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // The valid indices are 0 to n - 1. Every use of data[i] goes inside the test, because
    // reading past the end is as much a bug as writing there.
    if (i < n) {
        data[i] += 1;
    }
}
