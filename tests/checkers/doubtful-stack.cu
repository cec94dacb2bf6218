// Only machine code would show whether 50 of these frames fit in 1 KiB, so there is no verdict.
__device__ void mark(int* out, int n) {
    if (n == 0) return;
    mark(out, n - 1);  // error unsupported: may or may not fit
    out[n] = n;
}

__global__ void start(int* out) {
    mark(out, 50);
}

int main() {
    int* out;
    cudaMalloc(&out, 256);
    start<<<1, 1>>>(out);
    cudaFree(out);
}
