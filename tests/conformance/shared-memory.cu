// Static shared memory: tiled matrix multiply on ragged sizes, then a padded-tile transpose of the
// product.
#include <cstdio>
#include <vector>
#define TILE 16

__global__ void matmul(const float* A, const float* B, float* C, int M, int K, int N) {
    __shared__ float As[TILE][TILE], Bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int k0 = 0; k0 < K; k0 += TILE) {
        As[ty][tx] = row < M && k0 + tx < K ? A[row * K + k0 + tx] : 0.0f;
        Bs[ty][tx] = col < N && k0 + ty < K ? B[(k0 + ty) * N + col] : 0.0f;
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += As[ty][k] * Bs[k][tx];
        __syncthreads();
    }
    if (row < M && col < N) C[row * N + col] = sum;
}
__global__ void transpose(const float* in, float* out, int rows, int cols) {
    __shared__ float tile[32][33];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8)
        if (x < cols && y + j < rows) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * cols + x];
    __syncthreads();
    x = blockIdx.y * 32 + threadIdx.x;
    y = blockIdx.x * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8)
        if (x < rows && y + j < cols) out[(y + j) * rows + x] = tile[threadIdx.x][threadIdx.y + j];
}
int main() {
    const int M = 50, K = 37, N = 70;
    std::vector<float> A(M * K), B(K * N), T(N * M);
    for (int i = 0; i < M * K; i++) A[i] = (i % 13 - 6) * 0.5f;
    for (int i = 0; i < K * N; i++) B[i] = (i % 17 - 7) * 0.25f;
    float *dA, *dB, *dC, *dT;
    cudaMalloc(&dA, A.size() * 4);
    cudaMalloc(&dB, B.size() * 4);
    cudaMalloc(&dC, T.size() * 4);
    cudaMalloc(&dT, T.size() * 4);
    cudaMemcpy(dA, A.data(), A.size() * 4, cudaMemcpyHostToDevice);
    cudaMemcpy(dB, B.data(), B.size() * 4, cudaMemcpyHostToDevice);
    matmul<<<dim3(5, 4), dim3(TILE, TILE)>>>(dA, dB, dC, M, K, N);
    transpose<<<dim3(3, 2), dim3(32, 8)>>>(dC, dT, M, N);
    cudaMemcpy(T.data(), dT, T.size() * 4, cudaMemcpyDeviceToHost);
    int wrong = 0;
    double checksum = 0;
    for (int r = 0; r < M; r++)
        for (int c = 0; c < N; c++) {
            float want = 0;
            for (int k = 0; k < K; k++) want += A[r * K + k] * B[k * N + c];
            wrong += want != T[c * M + r];
            checksum += (double)T[c * M + r] * (r + 3 * c + 1);
        }
    printf("%.3f %.3f %.3f checksum %.3f wrong %d\n", T[0], T[1234], T.back(), checksum, wrong);
    cudaFree(dA);
    cudaFree(dB);
    cudaFree(dC);
    cudaFree(dT);
    return 0;
}
