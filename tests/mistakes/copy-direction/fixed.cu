#include <cstdio>

__global__ void shout(char* text, int length) {
    int i = threadIdx.x;
    if (i < length && text[i] >= 'a' && text[i] <= 'z') text[i] -= 'a' - 'A';
}

int main() {
    char text[] = "good morning from the graphics card";
    const int length = sizeof(text);
    char* d_text;
    cudaMalloc(&d_text, length);
    cudaMemcpy(d_text, text, length, cudaMemcpyHostToDevice);
    shout<<<1, 64>>>(d_text, length);
    cudaMemcpy(text, d_text, length, cudaMemcpyDeviceToHost);
    printf("%s\n", text);
    cudaFree(d_text);
    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) printf("CUDA error: %s\n", cudaGetErrorString(status));
    return status == cudaSuccess ? 0 : 1;
}
