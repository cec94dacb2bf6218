__global__ void waits() {
    if (threadIdx.x < 16) {
        __syncwarp();  // error timeout: This is a deadlock
    } else {
        __syncthreads();
    }
}

int main() {
    waits<<<1, 32>>>();
}
