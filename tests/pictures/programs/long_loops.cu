// Every turn gives every thread a new value. To keep them all would take about 5 MB.
__global__ void wander(float* out, int seed) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = 1.0f / (i + seed);
    for (int turn = 0; turn < 250; ++turn) {
        x = 3.9f * x * (1 - x);
    }
    out[i] = x;
}

int main() {
    float* out;
    cudaMalloc(&out, 512 * sizeof(float));
    for (int launch = 1; launch <= 4; ++launch) wander<<<8, 64>>>(out, 512 * launch);
    cudaFree(out);
}
