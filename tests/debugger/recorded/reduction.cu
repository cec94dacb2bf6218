//: break 21 if threadIdx.x == 3 && stride == 8
//: run
//: print stride
//: print t
//: print other
//: print partial[t]
//: print partial[t + stride]
//: print partial[16]@4
//: print sizeof(partial)

__device__ int total;

__global__ void sum() {
    __shared__ int partial[64];
    int t = threadIdx.x;
    partial[t] = t * t;
    __syncthreads();
    for (int stride = 32; stride > 0; stride /= 2) {
        if (t < stride) {
            int other = partial[t + stride];
            partial[t] += other;  // here
        }
        __syncthreads();
    }
    if (t == 0) total = partial[0];
}

int main() {
    sum<<<1, 64>>>();
    cudaDeviceSynchronize();
}
