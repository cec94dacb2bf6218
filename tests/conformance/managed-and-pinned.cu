// Managed memory: host and device take turns, a host-built linked list walked on the GPU, memset
// and cudaMemcpyDefault.
#include <iostream>

struct Node {
    Node* next;
    long long value;
};

__global__ void saxpy(int n, float a, const float* x, float* y) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        y[i] += a * x[i];
}
__global__ void runningTotal(Node* node) {
    for (long long total = 0; node; node = node->next) node->value = total += node->value;
}
int main() {
    const int n = 20000;
    float *x, *y;
    cudaMallocManaged(&x, n * sizeof(float));
    cudaMallocManaged(&y, n * sizeof(float));
    for (int i = 0; i < n; i++) x[i] = i % 100 * 0.25f;
    cudaMemset(y, 0, n * sizeof(float));
    for (int round = 1; round <= 3; round++) {
        saxpy<<<10, 256>>>(n, round, x, y);
        cudaDeviceSynchronize();
        double sum = 0;
        for (int i = 0; i < n; i++) sum += y[i];
        std::cout << "round " << round << ": " << y[7] << ' ' << y[n - 1] << " sum " << (long)sum
                  << '\n';
        x[7] = -y[7];
    }
    float copy[3];
    cudaMemcpy(copy, y + 6, sizeof copy, cudaMemcpyDefault);
    std::cout << "copied " << copy[0] << ' ' << copy[1] << ' ' << copy[2] << '\n';

    Node* head = nullptr;
    for (int i = 1; i <= 5; i++) {
        Node* node;
        cudaMallocManaged(&node, sizeof(Node));
        *node = {head, i * 3000000000LL};
        head = node;
    }
    runningTotal<<<1, 1>>>(head);
    cudaDeviceSynchronize();
    while (head) {
        Node* next = head->next;
        std::cout << head->value << (next ? ' ' : '\n');
        cudaFree(head);
        head = next;
    }
    cudaFree(x);
    cudaFree(y);
    return 0;
}
