#include <cudalab/check.hpp>

// A block has a thread for each place of its tile, halo included. The 30 by 14 threads inside the
// halo compute results, in each of 16 planes.
constexpr int tile_x = 32;
constexpr int tile_y = 16;
constexpr int inner_x = tile_x - 2;
constexpr int inner_y = tile_y - 2;
constexpr int planes_each = 16;

__device__ int clamp_to(int i, int size) {
    return min(max(i, 0), size - 1);
}

__global__ void spread(const float* __restrict__ in, float* __restrict__ out, int nx, int ny,
                       int nz, float rate) {
    __shared__ float tile[tile_y][tile_x];
    int column = threadIdx.x;
    int row = threadIdx.y;
    int x = blockIdx.x * inner_x + column - 1;
    int y = blockIdx.y * inner_y + row - 1;
    bool is_inner = column >= 1 && column <= inner_x && row >= 1 && row <= inner_y;
    bool has_result = is_inner && x < nx && y < ny;

    // A thread outside the metal follows the nearest cell inside it, which is just the value that
    // its neighbour needs.
    int plane = nx * ny;
    int place = clamp_to(y, ny) * nx + clamp_to(x, nx);
    int first = blockIdx.z * planes_each;
    int end = min(first + planes_each, nz);

    float previous = in[clamp_to(first - 1, nz) * plane + place];
    float current = in[first * plane + place];
    for (int z = first; z < end; ++z) {
        // The round's only load. It is asked for first, so that it has the longest time to arrive.
        float next = in[clamp_to(z + 1, nz) * plane + place];
        tile[row][column] = current;
        __syncthreads();  // The plane is whole before anyone reads it.

        if (has_result) {
            float neighbours = tile[row][column - 1] + tile[row][column + 1] +
                               tile[row - 1][column] + tile[row + 1][column] + previous + next;
            out[z * plane + place] = current + rate * (neighbours - 6.0f * current);
        }
        __syncthreads();  // Everyone has finished with it before the next one replaces it.

        previous = current;
        current = next;
    }
}

void heat_step(const float* in, float* out, int nx, int ny, int nz, float rate) {
    dim3 grid((nx + inner_x - 1) / inner_x, (ny + inner_y - 1) / inner_y,
              (nz + planes_each - 1) / planes_each);
    CUDA_CHECK_LAUNCH(spread<<<grid, dim3(tile_x, tile_y)>>>(in, out, nx, ny, nz, rate));
}
