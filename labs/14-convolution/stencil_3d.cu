// One step of heat spreading through a block of metal. `in` and `out` are on the GPU, and do not
// overlap. Each has nz planes of ny rows of nx temperatures, and the sizes are from 1 to 1200.
//
// A cell's new temperature is its own, plus rate × (the sum of its six neighbours - 6 × its own).
// A neighbour outside the block counts as the cell itself.
//
// This version is right, but it fetches each cell seven times. You may change both the kernel and
// its launch. The budget for 32 cells is 12 sectors read, and 8 written.

#include <cudalab/check.hpp>

__device__ int clamp_to(int i, int size) {
    return min(max(i, 0), size - 1);
}

__global__ void spread(const float* in, float* out, int nx, int ny, int nz, float rate) {
    // TODO: let a block walk through many planes. Keep the current one in shared memory, and each
    // thread's neighbours along z in registers.
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z;
    if (x >= nx || y >= ny) return;

    float own = in[(z * ny + y) * nx + x];
    float neighbours =
        in[(z * ny + y) * nx + clamp_to(x - 1, nx)] + in[(z * ny + y) * nx + clamp_to(x + 1, nx)] +
        in[(z * ny + clamp_to(y - 1, ny)) * nx + x] + in[(z * ny + clamp_to(y + 1, ny)) * nx + x] +
        in[(clamp_to(z - 1, nz) * ny + y) * nx + x] + in[(clamp_to(z + 1, nz) * ny + y) * nx + x];
    out[(z * ny + y) * nx + x] = own + rate * (neighbours - 6.0f * own);
}

void heat_step(const float* in, float* out, int nx, int ny, int nz, float rate) {
    dim3 block(32, 8);
    dim3 grid((nx + 31) / 32, (ny + 7) / 8, nz);
    CUDA_CHECK_LAUNCH(spread<<<grid, block>>>(in, out, nx, ny, nz, rate));
}
