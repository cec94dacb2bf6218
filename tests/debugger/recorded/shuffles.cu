//: break 21 if threadIdx.x == 6 && offset == 4
//: run
//: print value
//: print received
//: print offset
//: print odd
//: print/x odd
//: cuda thread 9
//: print value
//: print received
//: print lane

__device__ int sums[32];

__global__ void warp_sum() {
    unsigned lane = threadIdx.x % 32;
    int value = lane * 3;
    unsigned odd = __ballot_sync(0xffffffff, value % 2);
    for (int offset = 16; offset > 0; offset /= 2) {
        int received = __shfl_down_sync(0xffffffff, value, offset);
        value += received;  // here
    }
    sums[lane] = value + odd;
}

int main() {
    warp_sum<<<1, 32>>>();
    cudaDeviceSynchronize();
}
