// Constant memory may be filled to the last byte.
__constant__ int weights[16384];
__device__ int result;

__global__ void look_up() {
    result = weights[16383];
}

int main() {
    look_up<<<1, 1>>>();
    return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
