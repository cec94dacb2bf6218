//: break 24 if threadIdx.x == 7 && k == 2
//: run
//: print window
//: print weights
//: print k
//: print sum
//: print cells[8]
//: print window[k] * weights[k]
//: print bias

__constant__ float weights[3] = {0.25f, 0.5f, 0.25f};
__device__ int bias = 42;
__device__ float smooth[16];

__global__ void blur() {
    extern __shared__ float cells[];
    int t = threadIdx.x;
    cells[t] = t * t;
    __syncthreads();
    float window[3];
    for (int k = 0; k < 3; ++k) window[k] = cells[(t + k + 15) % 16];
    float sum = bias;
    for (int k = 0; k < 3; ++k) {
        sum += window[k] * weights[k];  // here
    }
    smooth[t] = sum;
}

int main() {
    blur<<<1, 16, 16 * sizeof(float)>>>();
    cudaDeviceSynchronize();
}
