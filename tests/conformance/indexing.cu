// 1D bounds-checked and grid-stride indexing, and a 3D grid of 3D blocks over a ragged volume.
#include <cstdio>
#include <vector>

__global__ void vecAdd(const int* a, const int* b, int* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
__global__ void tagStride(int* c, size_t n) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
         i += (size_t)gridDim.x * blockDim.x)
        c[i] = c[i] * 8 + blockIdx.x;
}
__global__ void volume(int* v, int nx, int ny, int nz) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= nx || y >= ny || z >= nz) return;
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    v[(z * ny + y) * nx + x] = block * 1000 + thread + gridDim.z * 1000000;
}
static void report(const char* name, const int* d, int n) {
    std::vector<int> h(n);
    cudaMemcpy(h.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
    unsigned sum = 0;
    for (int x : h) sum = sum * 31 + x;
    printf("%s: first %d middle %d last %d hash %08x\n", name, h[0], h[n / 2], h[n - 1], sum);
}
int main() {
    const int n = 10007, nx = 19, ny = 11, nz = 7;
    std::vector<int> a(n), b(n);
    for (int i = 0; i < n; i++) {
        a[i] = 3 * i - 500;
        b[i] = i * i % 97;
    }
    int *da, *db, *dc, *dv;
    cudaMalloc(&da, n * sizeof(int));
    cudaMalloc(&db, n * sizeof(int));
    cudaMalloc(&dc, n * sizeof(int));
    cudaMalloc(&dv, nx * ny * nz * sizeof(int));
    cudaMemcpy(da, a.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(db, b.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    vecAdd<<<(n + 255) / 256, 256>>>(da, db, dc, n);
    report("add", dc, n);
    tagStride<<<7, 96>>>(dc, n);
    report("stride", dc, n);
    volume<<<dim3(3, 4, 4), dim3(8, 3, 2)>>>(dv, nx, ny, nz);
    report("volume", dv, nx * ny * nz);
    cudaFree(da);
    cudaFree(db);
    cudaFree(dc);
    cudaFree(dv);
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
    return 0;
}
