#include <cstdio>

__global__ void rowTotals(const float* marks, float* totals, int rows, int cols) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows) return;
    const float* row = marks + r * cols;
    float4 head = make_float4(row[0], row[1], row[2], row[3]);
    totals[r] = head.x + head.y + head.z + head.w + row[4];
}

int main() {
    const int rows = 30, cols = 5;
    float marks[rows * cols], totals[rows] = {};
    for (int i = 0; i < rows * cols; i++) marks[i] = (float)(i % 11);
    float *d_marks, *d_totals;
    cudaMalloc(&d_marks, sizeof(marks));
    cudaMalloc(&d_totals, sizeof(totals));
    cudaMemcpy(d_marks, marks, sizeof(marks), cudaMemcpyHostToDevice);
    rowTotals<<<1, 32>>>(d_marks, d_totals, rows, cols);
    cudaMemcpy(totals, d_totals, sizeof(totals), cudaMemcpyDeviceToHost);
    printf("%.0f %.0f\n", totals[0], totals[rows - 1]);
    cudaFree(d_marks);
    cudaFree(d_totals);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) printf("CUDA error: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
