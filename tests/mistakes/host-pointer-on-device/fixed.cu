#include <cstdio>
#include <vector>

struct Table {
    float* cells;
    int rows, cols;
};

__global__ void halve(Table t) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r < t.rows && c < t.cols) t.cells[r * t.cols + c] *= 0.5f;
}

int main() {
    const int rows = 20, cols = 30;
    std::vector<float> cells(rows * cols, 9.0f);
    size_t bytes = cells.size() * sizeof(float);
    float* d_cells;
    cudaMalloc(&d_cells, bytes);
    cudaMemcpy(d_cells, cells.data(), bytes, cudaMemcpyHostToDevice);
    Table table = {d_cells, rows, cols};
    halve<<<dim3(2, 2), dim3(16, 16)>>>(table);
    cudaMemcpy(cells.data(), d_cells, bytes, cudaMemcpyDeviceToHost);
    printf("%.1f %.1f\n", cells.front(), cells.back());
    cudaFree(d_cells);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) printf("CUDA error: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
