// A transpose through a tile whose columns share a bank, a copy that strides, and flat blocks.
constexpr int width = 64;

__global__ void transpose(const float* in, float* out) {
    __shared__ float tile[32][32];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[(blockIdx.y * 32 + y) * width + blockIdx.x * 32 + x];
    __syncthreads();
    out[(blockIdx.x * 32 + y) * width + blockIdx.y * 32 + x] = tile[x][y];
}

__global__ void every_fourth(const float* in, float* out) {
    out[threadIdx.x] = in[4 * threadIdx.x];
}

__global__ void by_squares(float* out) {
    out[(blockIdx.y * 8 + threadIdx.x / 8) * width + blockIdx.x * 8 + threadIdx.x % 8] = 0;
}

int main() {
    float *in, *out;
    cudaMalloc(&in, width * width * sizeof(float));
    cudaMalloc(&out, width * width * sizeof(float));
    cudaMemset(in, 0, width * width * sizeof(float));
    transpose<<<dim3(2, 2), dim3(32, 32)>>>(in, out);
    every_fourth<<<1, 64>>>(in, out);
    by_squares<<<dim3(2, 2), 64>>>(out);
    cudaFree(in);
    cudaFree(out);
}
