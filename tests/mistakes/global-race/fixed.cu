#include <cstdio>
#include <vector>

__global__ void tally(const int* ballots, int n, int* votes) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(&votes[ballots[i]], 1);
    }
}

int main() {
    const int n = 3000;
    std::vector<int> ballots(n);
    for (int i = 0; i < n; i++) ballots[i] = i % 3;
    int votes[3], *d_ballots, *d_votes;
    cudaMalloc(&d_ballots, n * sizeof(int));
    cudaMalloc(&d_votes, sizeof(votes));
    cudaMemcpy(d_ballots, ballots.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(d_votes, 0, sizeof(votes));
    tally<<<(n + 255) / 256, 256>>>(d_ballots, n, d_votes);
    cudaMemcpy(votes, d_votes, sizeof(votes), cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", votes[0], votes[1], votes[2]);
    cudaFree(d_ballots);
    cudaFree(d_votes);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) printf("CUDA error: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
