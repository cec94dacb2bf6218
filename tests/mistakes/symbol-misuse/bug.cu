#include <cstdio>

struct Line {
    float slope, intercept;
};

__constant__ Line line;

__global__ void evaluate(float* y) {
    y[threadIdx.x] = line.slope * threadIdx.x + line.intercept;
}

int main() {
    const int n = 16;
    Line chosen = {2.0f, 5.0f};
    cudaMemcpyToSymbol(&line, &chosen, sizeof(Line));
    float y[n], *d_y;
    cudaMalloc(&d_y, sizeof(y));
    evaluate<<<1, n>>>(d_y);
    cudaMemcpy(y, d_y, sizeof(y), cudaMemcpyDeviceToHost);
    printf("y(0) = %.1f, y(15) = %.1f\n", y[0], y[15]);
    cudaFree(d_y);
    return 0;
}
