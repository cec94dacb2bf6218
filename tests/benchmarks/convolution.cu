// The figures of lab 14. The image has 16384 by 16384 pixels and the block of metal 512 by 512 by
// 1024 cells, so each array is 1 GiB.
#include "against_a_copy.cuh"

namespace direct {
#include "solutions/14-convolution/convolve_2d.cu"
}
namespace constant {
#include "solutions/14-convolution/constant_filter.cu"
}
namespace tiled {
#include "solutions/14-convolution/tiled_convolution.cu"
}
namespace one_pass {
#include "labs/14-convolution/separable_blur.cu"
}
namespace two_passes {
#include "solutions/14-convolution/separable_blur.cu"
}
namespace cell_by_cell {
#include "labs/14-convolution/stencil_3d.cu"
}
namespace coarsened {
#include "solutions/14-convolution/stencil_3d.cu"
}

/// The kernel of constant_filter, with a radius that the compiler knows.
__global__ void filter_unrolled(const float* in, float* out, int width, int height) {
    using namespace tiled;
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int j = 0; j < side; ++j) {
        const int row = clamp_to(y + j - radius, height);
        for (int i = 0; i < side; ++i)
            sum += weights[j][i] * in[row * width + clamp_to(x + i - radius, width)];
    }
    out[y * width + x] = sum;
}

/// A tile of 16 by 16, with one pixel for each thread.
__global__ void filter_small_tile(const float* in, float* out, int width, int height) {
    using namespace tiled;
    constexpr int span = 16 + 2 * radius;
    __shared__ float tile[span][span];
    const int left = blockIdx.x * 16;
    const int top = blockIdx.y * 16;
    for (int k = threadIdx.y * 16 + threadIdx.x; k < span * span; k += 256) {
        tile[k / span][k % span] = in[clamp_to(top + k / span - radius, height) * width +
                                      clamp_to(left + k % span - radius, width)];
    }
    __syncthreads();
    float sum = 0;
    for (int j = 0; j < side; ++j) {
        for (int i = 0; i < side; ++i)
            sum += weights[j][i] * tile[threadIdx.y + j][threadIdx.x + i];
    }
    out[(top + threadIdx.y) * width + left + threadIdx.x] = sum;
}

/// The second pass of separable_blur, with a warp's lanes down a column.
__global__ void blur_columns_strided(const float* in, float* out, int width, int height) {
    using namespace two_passes;
    const int y = blockIdx.x * blockDim.x + threadIdx.x;
    const int x = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int dy = -radius; dy <= radius; ++dy)
        sum += weights[radius + dy] * in[clamp_to(y + dy, height) * width + x];
    out[y * width + x] = sum;
}

/// stencil_3d with registers along z, and the L1 cache in place of the tile.
__global__ void spread_untiled(const float* __restrict__ in, float* __restrict__ out, int nx,
                               int ny, int nz, float rate) {
    using namespace coarsened;
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const int first = blockIdx.z * planes_each;
    const auto cell = [&](int at_x, int at_y, int z) { return in[(z * ny + at_y) * nx + at_x]; };
    float previous = cell(x, y, max(first - 1, 0));
    float current = cell(x, y, first);
    for (int z = first; z < min(first + planes_each, nz); ++z) {
        const float next = cell(x, y, min(z + 1, nz - 1));
        const float neighbours = cell(max(x - 1, 0), y, z) + cell(min(x + 1, nx - 1), y, z) +
                                 cell(x, max(y - 1, 0), z) + cell(x, min(y + 1, ny - 1), z) +
                                 previous + next;
        out[(z * ny + y) * nx + x] = current + rate * (neighbours - 6 * current);
        previous = current;
        current = next;
    }
}

int main() {
    constexpr int side = 16384;
    constexpr int n = side * side;
    const auto input = labkit::random_on_device<float>(n, -30, 30);
    const auto weights = labkit::random_on_device<float>(49, -9, 9);
    const auto first_output = labkit::zeros_on_device<float>(n);
    const auto second_output = labkit::zeros_on_device<float>(n);
    const auto third_output = labkit::zeros_on_device<float>(n);
    const float* in = input.get();
    const float* filter = weights.get();
    float* expected = first_output.get();
    float* out = second_output.get();
    float* scratch = third_output.get();

    const CopyYardstick copy(out, in, n);
    const auto baseline = [&](const char* name, auto launch) {
        copy.report(name, labkit::median_milliseconds(launch), 8.0 * n);
    };
    const auto rival = [&](const char* name, auto launch) {
        CUDA_CHECK(cudaMemset(out, 0xff, n * sizeof(float)));
        const double milliseconds = labkit::median_milliseconds(launch);
        require_close(name, expected, out, n, 1e-3f);
        copy.report(name, milliseconds, 8.0 * n);
    };
    const dim3 block(32, 8);
    const dim3 grid(side / 32, side / 8);

    baseline("7 by 7, convolve_2d", [&] { direct::convolve(in, expected, side, side, filter, 3); });
    rival("7 by 7, constant_filter", [&] { constant::convolve(in, out, side, side, filter, 3); });
    rival("7 by 7, tiled_convolution", [&] { tiled::convolve_7x7(in, out, side, side, filter); });
    rival("7 by 7, a fixed radius and no tile",
          [&] { filter_unrolled<<<grid, block>>>(in, out, side, side); });
    rival("7 by 7, a tile of 16 by 16", [&] {
        filter_small_tile<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(in, out, side, side);
    });

    baseline("separable_blur, starter", [&] { one_pass::blur(in, expected, scratch, side, side); });
    rival("separable_blur, reference", [&] { two_passes::blur(in, out, scratch, side, side); });
    rival("separable_blur, a strided second pass", [&] {
        two_passes::blur_rows<<<grid, block>>>(in, scratch, side, side);
        blur_columns_strided<<<grid, block>>>(scratch, out, side, side);
    });

    baseline("stencil_3d, starter",
             [&] { cell_by_cell::heat_step(in, expected, 512, 512, 1024, 0.125f); });
    rival("stencil_3d, reference", [&] { coarsened::heat_step(in, out, 512, 512, 1024, 0.125f); });
    rival("stencil_3d, registers and no tile", [&] {
        const dim3 runs(512 / 32, 512 / 8, 1024 / coarsened::planes_each);
        spread_untiled<<<runs, block>>>(in, out, 512, 512, 1024, 0.125f);
    });
}
