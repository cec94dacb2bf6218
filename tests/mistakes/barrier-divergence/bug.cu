#include <cstdio>

__global__ void risesFromLeft(const int* in, int* out, int n) {
    __shared__ int tile[128];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    if (i < n) {
        tile[t] = in[i];
        __syncthreads();
        int before = t > 0 ? tile[t - 1] : (i > 0 ? in[i - 1] : 0);
        out[i] = tile[t] > before;
    }
}

int main() {
    const int n = 800;
    int data[n];
    for (int i = 0; i < n; i++) data[i] = i % 5;
    int *d_in, *d_out;
    cudaMalloc(&d_in, sizeof(data));
    cudaMalloc(&d_out, sizeof(data));
    cudaMemcpy(d_in, data, sizeof(data), cudaMemcpyHostToDevice);
    risesFromLeft<<<(n + 127) / 128, 128>>>(d_in, d_out, n);
    cudaMemcpy(data, d_out, sizeof(data), cudaMemcpyDeviceToHost);
    int rises = 0;
    for (int i = 0; i < n; i++) rises += data[i];
    printf("%d rises\n", rises);
    cudaFree(d_in);
    cudaFree(d_out);
    return 0;
}
