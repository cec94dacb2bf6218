#include <cstdio>

__global__ void applyWeights(float* score, const float* weight, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) score[i] *= weight[i];
}

int main() {
    const int n = 200;
    float score[n], weight[n];
    for (int i = 0; i < n; i++) {
        score[i] = (float)i;
        weight[i] = 2.0f;
    }
    float *d_score, *d_weight;
    cudaMalloc(&d_score, sizeof(score));
    cudaMalloc(&d_weight, sizeof(weight));
    cudaMemcpy(d_score, score, sizeof(score), cudaMemcpyHostToDevice);
    cudaMemcpy(d_weight, weight, sizeof(weight), cudaMemcpyHostToDevice);

    applyWeights<<<2, 128>>>(d_score, d_weight, n);
    cudaMemcpy(score, d_score, sizeof(score), cudaMemcpyDeviceToHost);
    printf("round 1: %.0f\n", score[n - 1]);

    applyWeights<<<2, 128>>>(d_score, d_weight, n);
    cudaMemcpy(score, d_score, sizeof(score), cudaMemcpyDeviceToHost);
    printf("round 2: %.0f\n", score[n - 1]);
    cudaFree(d_weight);
    cudaFree(d_score);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) printf("CUDA error: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
