// Times lab 09's starters against its solutions, and checks that they agree. It also shows that
// combining a warp's atomics by hand gains little where nvcc can do it unaided.
#include <cstdio>
#include <labkit_timing.cuh>

namespace starter {
#include "labs/09-warps/divergence.cu"
#include "labs/09-warps/one_atomic_per_warp.cu"
}  // namespace starter

namespace solution {
#include "solutions/09-warps/divergence.cu"
#include "solutions/09-warps/one_atomic_per_warp.cu"
}  // namespace solution

namespace {

constexpr int n = 1 << 26;
constexpr int threads = 256;

// As in take_a_ticket, the compiler can see that all lanes use the same counter.
__global__ void keep_in_one_list(const int* values, int count, int, int* list, int* length) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int value = i < count ? values[i] : 0;
    if (value > 0) list[atomicAdd(length, 1)] = value;
}

struct Timed {
    double milliseconds;
    /// Equal for equal results.
    unsigned long long checksum;
};

/// It ignores the order within each run of `width` elements.
template <typename T>
unsigned long long checksum_of(const T* values, int width) {
    std::vector<T> copy(n);
    CUDA_CHECK(cudaMemcpy(copy.data(), values, n * sizeof(T), cudaMemcpyDeviceToHost));
    unsigned long long sum = 0;
    for (int i = 0; i < n; ++i) sum += (2ULL * (i / width) + 1) * copy[i];
    return sum;
}

Timed time_scramble(decltype(solution::scramble) kernel, int rounds) {
    const auto in = labkit::random_on_device<unsigned>(n, 0, 1 << 30);
    const auto keys = labkit::random_on_device<unsigned>(rounds, 0, 1 << 30);
    const auto out = labkit::zeros_on_device<unsigned>(n);
    const double time = labkit::median_milliseconds(
        [&] { kernel<<<n / threads, threads>>>(in.get(), out.get(), n, keys.get(), rounds); });
    return {time, checksum_of(out.get(), 1)};
}

Timed time_keeping(decltype(solution::keep_positive) kernel, int rows) {
    const auto values = labkit::random_on_device<int>(n, -999, 1000);
    const auto lists = labkit::zeros_on_device<int>(n);
    const auto counts = labkit::zeros_on_device<int>(rows);
    const double time = labkit::median_milliseconds([&] {
        CUDA_CHECK(cudaMemsetAsync(counts.get(), 0, rows * sizeof(int)));
        kernel<<<n / threads, threads>>>(values.get(), n, n / rows, lists.get(), counts.get());
    });
    return {time, checksum_of(lists.get(), n / rows)};
}

bool report(const char* format, int number, Timed plain, Timed improved) {
    const bool agree = plain.checksum == improved.checksum;
    printf(format, number);
    printf(": %.3f ms, solution %.3f ms, %.2f times as fast; results %s\n", plain.milliseconds,
           improved.milliseconds, plain.milliseconds / improved.milliseconds,
           agree ? "agree" : "DIFFER");
    return agree;
}

}  // namespace

int main() {
    bool agree = true;
    for (const int rounds : {1, 256}) {
        agree &= report("divergence, rounds = %d, starter", rounds,
                        time_scramble(starter::scramble, rounds),
                        time_scramble(solution::scramble, rounds));
    }
    for (const int rows : {16, 65536}) {
        agree &= report("one_atomic_per_warp, %d rows, starter", rows,
                        time_keeping(starter::keep_positive, rows),
                        time_keeping(solution::keep_positive, rows));
    }
    agree &= report("one_atomic_per_warp, %d row, plain atomicAdd on a fixed address", 1,
                    time_keeping(keep_in_one_list, 1), time_keeping(solution::keep_positive, 1));
    return agree ? 0 : 1;
}
