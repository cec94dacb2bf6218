//: break 20 if blockIdx.x == 1 && blockIdx.y == 0 && threadIdx.x == 2 && threadIdx.y == 3
//: run
//: print row
//: print column
//: print tile[3][2]
//: print tile[1]
//: print tile
//: print blockIdx
//: print blockDim
//: print width

__device__ float out[64];

__global__ void transpose(int width) {
    __shared__ float tile[4][4];
    int column = blockIdx.x * 4 + threadIdx.x;
    int row = blockIdx.y * 4 + threadIdx.y;
    tile[threadIdx.y][threadIdx.x] = row * width + column + 0.5f;
    __syncthreads();
    out[column * width + row] = tile[threadIdx.y][threadIdx.x];  // here
}

int main() {
    transpose<<<dim3(2, 2), dim3(4, 4)>>>(8);
    cudaDeviceSynchronize();
}
