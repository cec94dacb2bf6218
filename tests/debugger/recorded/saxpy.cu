//: break 20 if blockIdx.x == 1 && threadIdx.x == 5
//: run
//: print i
//: print n
//: print a
//: print scaled
//: print x[i]
//: print y[i] + 1
//: print *x
//: print x[2]@3
//: print threadIdx
//: print blockDim.x * gridDim.x
//: next
//: print y[i]

__global__ void saxpy(int n, float a, const float* x, float* y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float scaled = a * x[i];
        y[i] = scaled + y[i];  // here
        y[i] -= a * scaled / n;
    }
}

int main() {
    float *x, *y;
    cudaMallocManaged(&x, 100 * sizeof(float));
    cudaMallocManaged(&y, 100 * sizeof(float));
    for (int i = 0; i < 100; ++i) x[i] = i * 0.1f, y[i] = 100 - i;
    saxpy<<<2, 64>>>(100, 2.5f, x, y);
    cudaDeviceSynchronize();
    cudaFree(x);
    cudaFree(y);
}
