// The solutions of lab 17 against CUB, for the tables in its lesson. Every result is checked.
#include <curand_kernel.h>

#include <climits>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "comparing.cuh"

namespace scanning {
#include "solutions/17-sorting-and-scans/device_scan.cu"
}
namespace merging {
#include "solutions/17-sorting-and-scans/merge.cu"
}
namespace sorting {
#include "solutions/17-sorting-and-scans/radix_sort.cu"
}
namespace darts {
#include "solutions/17-sorting-and-scans/monte_carlo.cu"
}

using labkit::median_milliseconds;
using labkit::random_on_device;
using labkit::zeros_on_device;

constexpr int n = 1 << 27;

/// @param call Takes CUB's scratch space and its size.
template <typename Call>
double time_cub(Call call) {
    size_t bytes = 0;
    CUDA_CHECK(call(nullptr, bytes));
    const auto scratch = zeros_on_device<char>(bytes);
    return median_milliseconds([&] { CUDA_CHECK(call(scratch.get(), bytes)); });
}

void report(const char* name, double milliseconds, double yardstick) {
    std::printf("%-36s %7.3f ms %6.1f G values/s %4.0f%%\n", name, milliseconds,
                n / milliseconds / 1e6, 100 * yardstick / milliseconds);
}

template <typename T>
void copy(T* to, const T* from) {
    CUDA_CHECK(cudaMemcpyAsync(to, from, n * sizeof(T), cudaMemcpyDeviceToDevice));
}

void compare_scans() {
    // Sums of these stay small whole numbers, which are exact in any order.
    const auto values = random_on_device<float>(n, -3, 3);
    const auto expected = zeros_on_device<float>(n);
    const auto sums = zeros_on_device<float>(n);
    const auto scratch = zeros_on_device<float>(n + 1024);
    const double cub = time_cub([&](void* space, size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(space, bytes, values.get(), expected.get(), n);
    });
    const double ours = median_milliseconds(
        [&] { scanning::exclusive_scan(values.get(), n, sums.get(), scratch.get()); });
    require(downloaded(sums.get(), n) == downloaded(expected.get(), n), "device_scan");
    report("cub::DeviceScan::ExclusiveSum", cub, cub);
    report("device_scan", ours, cub);
    report("a copy", median_milliseconds([&] { copy(sums.get(), values.get()); }), cub);
}

/// The simplest right answer to `merge`: each thread searches and merges in global memory.
__global__ void merge_directly(const int* a, int a_size, const int* b, int b_size, int* merged,
                               int* origins) {
    const int first = (blockIdx.x * blockDim.x + threadIdx.x) * merging::PER_THREAD;
    int i = merging::co_rank(first, a, a_size, b, b_size);
    int j = first - i;
    for (int k = first; k < min(first + merging::PER_THREAD, a_size + b_size); ++k) {
        const bool takes_a = j == b_size || (i != a_size && a[i] <= b[j]);
        merged[k] = takes_a ? a[i] : b[j];
        origins[k] = takes_a ? i++ : a_size + j++;
    }
}

void compare_sorts() {
    const auto input = random_on_device<int>(n, INT_MIN, INT_MAX);
    const auto expected = zeros_on_device<int>(n);
    const auto keys = zeros_on_device<int>(n);
    const auto scratch = zeros_on_device<int>(4 * size_t{n} + 4096);
    const auto sort_with_cub = [&](int first, int count, int* out) {
        return time_cub([&](void* space, size_t& bytes) {
            return cub::DeviceRadixSort::SortKeys(space, bytes, input.get() + first, out + first,
                                                  count);
        });
    };
    const double cub = sort_with_cub(0, n, expected.get());
    const std::vector<int> sorted = downloaded(expected.get(), n);
    // Ours works in place, so each run first restores the input. That time is taken off.
    const auto restore = [&] { copy(keys.get(), input.get()); };
    const double restoring = median_milliseconds(restore);
    const double ours = median_milliseconds([&] {
        restore();
        sorting::radix_sort(keys.get(), n, scratch.get());
    });
    require(downloaded(keys.get(), n) == sorted, "radix_sort");
    report("cub::DeviceRadixSort::SortKeys", cub, cub);
    report("radix_sort", ours - restoring, cub);
    const double counting = median_milliseconds([&] {
        sorting::count_digits<<<n / sorting::TILE, sorting::THREADS>>>(input.get(), n, 0,
                                                                       scratch.get());
    });
    std::printf("  of which count_digits, four times  %7.3f ms\n", 4 * counting);

    constexpr int half = n / 2;
    for (const int first : {0, half}) sort_with_cub(first, half, keys.get());
    int* merged = scratch.get();
    for (const auto kernel : {merge_directly, merging::merge}) {
        CUDA_CHECK(cudaMemset(merged, 0, n * sizeof(int)));
        const double merge = median_milliseconds([&] {
            kernel<<<n / merging::TILE + 1, merging::THREADS>>>(keys.get(), half, keys.get() + half,
                                                                half, merged, merged + n);
        });
        require(downloaded(merged, n) == sorted, "merge");
        report(kernel == merge_directly ? "merge, in global memory" : "merge, through tiles", merge,
               cub);
    }
}

void estimate_pi() {
    constexpr int threads = 1 << 18;
    const auto states = zeros_on_device<darts::State>(threads);
    const auto hits = zeros_on_device<int>(threads);
    CUDA_CHECK_LAUNCH(darts::seed_states<<<threads / 256, 256>>>(states.get(), threads, 1));
    for (const int each : {4, 400, 40'000}) {
        const double milliseconds = median_milliseconds([&] {
            darts::throw_darts<<<threads / 256, 256>>>(states.get(), threads, each, hits.get());
        });
        const double thrown = 1.0 * threads * each;
        double inside = 0;
        for (const int count : downloaded(hits.get(), threads)) inside += count;
        const double estimate = 4 * inside / thrown;
        require(std::abs(estimate - M_PI) < 6 * 1.64 / std::sqrt(thrown), "monte_carlo");
        std::printf("%12.0f darts %7.3f ms  pi = %.6f\n", thrown, milliseconds, estimate);
    }
}

int main() {
    print_card();
    compare_scans();
    compare_sorts();
    estimate_pi();
}
