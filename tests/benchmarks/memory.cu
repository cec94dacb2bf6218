// The kernels of lab 11 against a device-to-device copy, for the table in its lesson. Each array
// is 1 GiB, far beyond any card's cache.
#include <cstdio>
#include <labkit_timing.cuh>

namespace chunked {
#include "labs/11-memory-performance/coalesce.cu"
}
namespace coalesced {
#include "solutions/11-memory-performance/coalesce.cu"
}
namespace direct {
#include "labs/11-memory-performance/transpose.cu"
}
namespace tiled {
#include "solutions/11-memory-performance/transpose.cu"
}
namespace padded {
#include "solutions/11-memory-performance/bank_conflicts.cu"
}
namespace plain_product {
#include "labs/11-memory-performance/tiled_matmul.cu"
}
namespace tiled_product {
#include "solutions/11-memory-performance/tiled_matmul.cu"
}

using labkit::median_milliseconds;

/// The reference, without its promise that the arrays do not overlap.
__global__ void scale_unrestricted(const float* in, float* out, int n, float factor) {
    const int threads = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads)
        out[i] = in[i] * factor;
}

__global__ void count_differences(const float* first, const float* second, int n, int* count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && first[i] != second[i]) atomicAdd(count, 1);
}

/// A fast kernel that is wrong must not be reported.
void require_equal(const float* first, const float* second, int n) {
    const auto count = labkit::zeros_on_device<int>(1);
    CUDA_CHECK_LAUNCH(count_differences<<<n / 256 + 1, 256>>>(first, second, n, count.get()));
    int differences = 0;
    CUDA_CHECK(cudaMemcpy(&differences, count.get(), sizeof(int), cudaMemcpyDeviceToHost));
    if (differences == 0) return;
    std::fprintf(stderr, "%d elements differ from the starter's\n", differences);
    std::exit(1);
}

int main() {
    constexpr int side = 16384;
    constexpr int n = side * side;
    const auto input = labkit::random_on_device<float>(n, -30, 30);
    const auto starter_output = labkit::zeros_on_device<float>(n);
    const auto output = labkit::zeros_on_device<float>(n);
    const float* in = input.get();
    float* expected = starter_output.get();
    float* out = output.get();

    const double copy = median_milliseconds(
        [&] { CUDA_CHECK(cudaMemcpyAsync(out, in, n * sizeof(float), cudaMemcpyDeviceToDevice)); });
    const auto report = [&](const char* name, double milliseconds) {
        std::printf("%-28s %7.3f ms %6.0f GB/s %4.0f%% of the copy\n", name, milliseconds,
                    2.0 * n * sizeof(float) / milliseconds / 1e6, 100 * copy / milliseconds);
    };
    const auto time_and_verify = [&](auto launch, int elements) {
        CUDA_CHECK(cudaMemset(out, 0xff, elements * sizeof(float)));
        const double milliseconds = median_milliseconds(launch);
        require_equal(expected, out, elements);
        return milliseconds;
    };
    report("device-to-device copy", copy);

    constexpr int blocks = n / (16 * 256);
    report("coalesce, starter",
           median_milliseconds([&] { chunked::scale<<<blocks, 256>>>(in, expected, n, 3); }));
    report("coalesce, no __restrict__",
           time_and_verify([&] { scale_unrestricted<<<blocks, 256>>>(in, out, n, 3); }, n));
    report("coalesce, reference",
           time_and_verify([&] { coalesced::scale<<<blocks, 256>>>(in, out, n, 3); }, n));

    const dim3 tiles(side / 32, side / 32);
    const dim3 block(32, 8);
    report("transpose, starter", median_milliseconds([&] {
               direct::transpose<<<tiles, block>>>(in, expected, side, side);
           }));
    report("transpose, reference",
           time_and_verify([&] { tiled::transpose<<<tiles, block>>>(in, out, side, side); }, n));
    report("bank_conflicts, reference",
           time_and_verify([&] { padded::transpose<<<tiles, block>>>(in, out, side, side); }, n));

    constexpr int order = 4096;
    const dim3 grid(order / 16, order / 16);
    const dim3 square(16, 16);
    const float* right = in + order * order;
    const double plain = median_milliseconds(
        [&] { plain_product::matmul<<<grid, square>>>(in, right, expected, order, order, order); });
    const double shared = time_and_verify(
        [&] { tiled_product::matmul<<<grid, square>>>(in, right, out, order, order, order); },
        order * order);
    const double operations = 2.0 * order * order * order;
    std::printf("tiled_matmul, starter        %7.3f ms %6.0f GFLOP/s\n", plain,
                operations / plain / 1e6);
    std::printf("tiled_matmul, reference      %7.3f ms %6.0f GFLOP/s, %.2f times as fast\n", shared,
                operations / shared / 1e6, plain / shared);
}
