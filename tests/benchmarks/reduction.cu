// Times lab 10's reductions against CUB's on 1 GiB of ints, with each step that closes the gap.
// Every result is checked against the host's.
#include <cstdio>
#include <cub/device/device_reduce.cuh>
#include <labkit_timing.cuh>
#include <numeric>

#include "solutions/10-reduce-and-scan/block_sum.cu"
#include "solutions/10-reduce-and-scan/grid_argmax.cu"

namespace {

constexpr int n = 1 << 28;
constexpr int grid = 1024;

__device__ int warp_sum(int value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_down_sync(0xffffffff, value, distance);
    }
    return value;
}

__device__ void store_block_sum(int value, int* sums) {
    __shared__ int of_warps[THREADS / 32];
    const int t = threadIdx.x;
    value = warp_sum(value);
    if (t % 32 == 0) of_warps[t / 32] = value;
    __syncthreads();
    if (t >= 32) return;
    value = warp_sum(t < THREADS / 32 ? of_warps[t] : 0);
    if (t == 0) sums[blockIdx.x] = value;
}

__global__ void with_shuffles(const int* values, int count, int* sums) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    store_block_sum(i < count ? values[i] : 0, sums);
}

__global__ void with_loop(const int* values, int count, int* sums) {
    int sum = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS) {
        sum += values[i];
    }
    store_block_sum(sum, sums);
}

// The count must be a multiple of 4.
__global__ void with_wide_loads(const int* values, int count, int* sums) {
    int sum = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < count / 4; i += gridDim.x * THREADS) {
        const int4 four = reinterpret_cast<const int4*>(values)[i];
        sum += four.x + four.y + four.z + four.w;
    }
    store_block_sum(sum, sums);
}

using SumKernel = void (*)(const int*, int, int*);

/// Launches a kernel on its own sums until one is left. They follow each other in `scratch`.
void sum_in_passes(SumKernel kernel, int most_blocks, const int* values, int* scratch, int* total) {
    for (int count = n; count > 1;) {
        const int blocks = std::min((count + THREADS - 1) / THREADS, most_blocks);
        kernel<<<blocks, THREADS>>>(values, count, blocks == 1 ? total : scratch);
        values = scratch;
        scratch += blocks;
        count = blocks;
    }
}

template <typename T>
std::vector<T> on_host(const T* values, size_t count) {
    std::vector<T> copy(count);
    CUDA_CHECK(cudaMemcpy(copy.data(), values, count * sizeof(T), cudaMemcpyDeviceToHost));
    return copy;
}

bool report(const char* name, double milliseconds, double cub_milliseconds, bool right) {
    printf("%-42s %6.3f ms %5.0f GB/s %5.2f x CUB's time  %s\n", name, milliseconds,
           n * sizeof(int) / milliseconds / 1e6, milliseconds / cub_milliseconds,
           right ? "right" : "WRONG");
    return right;
}

/// Times a CUB call, given as a function of its scratch space and that space's size.
template <typename Call>
double time_cub(Call call) {
    size_t bytes = 0;
    CUDA_CHECK(call(nullptr, bytes));
    const auto scratch = labkit::zeros_on_device<char>(bytes);
    return labkit::median_milliseconds([&] { CUDA_CHECK(call(scratch.get(), bytes)); });
}

bool compare_sums() {
    const auto values = labkit::random_on_device<int>(n, -100, 100);
    const std::vector<int> copy = on_host(values.get(), n);
    const long long expected = std::accumulate(copy.begin(), copy.end(), 0LL);
    const auto is_right = [&](const int* total) { return on_host(total, 1)[0] == expected; };

    const auto cub_total = labkit::zeros_on_device<int>(1);
    const double cub_time = time_cub([&](void* scratch, size_t& bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, values.get(), cub_total.get(), n);
    });
    bool right = report("cub::DeviceReduce::Sum", cub_time, cub_time, is_right(cub_total.get()));

    const auto compare = [&](const char* name, SumKernel kernel, int most_blocks) {
        const auto scratch = labkit::zeros_on_device<int>(2 * (n / THREADS));
        const auto total = labkit::zeros_on_device<int>(1);
        const double time = labkit::median_milliseconds(
            [&] { sum_in_passes(kernel, most_blocks, values.get(), scratch.get(), total.get()); });
        right &= report(name, time, cub_time, is_right(total.get()));
    };
    compare("block_sum, launched until one is left", sum_blocks, n);
    compare("  with shuffles for the tree", with_shuffles, n);
    compare("  and a grid-stride loop in 1024 blocks", with_loop, grid);
    compare("  and four ints in each load", with_wide_loads, grid);
    return right;
}

bool compare_argmaxes() {
    // So few different values that the largest occurs hundreds of times.
    const auto values = labkit::random_on_device<int>(n, -1'000'000, -1);
    const std::vector<int> copy = on_host(values.get(), n);
    const auto expected = std::max_element(copy.begin(), copy.end()) - copy.begin();

    const auto largest = labkit::zeros_on_device<int>(1);
    const auto index = labkit::zeros_on_device<long long>(1);
    const double cub_time = time_cub([&](void* scratch, size_t& bytes) {
        return cub::DeviceReduce::ArgMax(scratch, bytes, values.get(), largest.get(), index.get(),
                                         n);
    });
    const bool cub_is_right = report("cub::DeviceReduce::ArgMax", cub_time, cub_time,
                                     on_host(index.get(), 1)[0] == expected);

    // Only the kernels are timed, since CUB's allocation is not timed either.
    const auto winners = labkit::zeros_on_device<Candidate>(grid + 1);
    const double time = labkit::median_milliseconds([&] {
        heats<<<grid, THREADS>>>(values.get(), n, winners.get());
        play_off<<<1, THREADS>>>(winners.get(), grid, winners.get() + grid);
    });
    return report("grid_argmax, in 1024 blocks", time, cub_time,
                  on_host(winners.get() + grid, 1)[0].index == expected) &&
           cub_is_right;
}

}  // namespace

int main() {
    const bool sums_are_right = compare_sums();
    return compare_argmaxes() && sums_are_right ? 0 : 1;
}
