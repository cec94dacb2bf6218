#include <cstdio>

__global__ void blend(int* out) {
    int weights[3] = {1, 2, (int)threadIdx.x};
    int total = 0;
    for (int k = 0; k <= 3; k++) total += weights[k];
    out[threadIdx.x] = total;
}

int main() {
    int out[32] = {}, *d_out;
    cudaMalloc(&d_out, sizeof(out));
    cudaMemset(d_out, 0, sizeof(out));
    blend<<<1, 32>>>(d_out);
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    printf("%d %d\n", out[0], out[31]);
    cudaFree(d_out);
    return 0;
}
