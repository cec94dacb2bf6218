#include <cstdio>

__global__ void rowSums(const float* m, float* out, int cols) {
    int row = threadIdx.x;
    float sum = 0;
    for (int c = 0; c < cols; c++) sum += m[row * cols + c];
    out[row] = sum;
}

int main() {
    const int rows = 8, cols = 5;
    float m[rows * cols], out[rows];
    for (int i = 0; i < rows * cols; i++) m[i] = (float)i;
    float *d_m, *d_out;
    cudaMalloc(&d_m, sizeof(m));
    cudaMalloc(&d_out, sizeof(out));
    cudaMemcpy(d_m, m, sizeof(m), cudaMemcpyHostToDevice);
    rowSums<<<1, rows>>>(d_m, d_out, cols);
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    printf("%.0f %.0f\n", out[0], out[rows - 1]);
    cudaFree(d_m);
    cudaFree(d_out);
    return 0;
}
