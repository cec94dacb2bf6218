/// @file
/// Times kernels on a real GPU, for an exercise's `NAME.timing.cu` and for benchmarks.
///
/// @code
/// #include "coalesce.cu"
///
/// #include <labkit_timing.cuh>
///
/// LABKIT_TIMING() {
///     constexpr int n = 1 << 26;
///     const auto in = labkit::random_on_device<float>(n, -100, 100);
///     const auto out = labkit::zeros_on_device<float>(n);
///     return {"67 million floats",
///             labkit::median_milliseconds([&] { scale<<<4096, 256>>>(in.get(), out.get(), n); }),
///             2.0 * n * sizeof(float), labkit::Measurement::Unit::bytes};
/// }
/// @endcode
#pragma once

#include <algorithm>
#include <cudalab/check.hpp>
#include <memory>
#include <stdexcept>
#include <vector>

#include "labkit_driver.cuh"
#include "labkit_measurement.hpp"

/// Opens the function that `cudalab check` calls for the answer, the starter and the reference.
#define LABKIT_TIMING()                                     \
    ::labkit::Measurement labkit_measure();                 \
    LABKIT_EXPORT(labkit_measure, ::labkit::Measurement()); \
    ::labkit::Measurement labkit_measure()

namespace labkit {

/// @cond
namespace timing {

/// `cudalab profile` sets this. It runs only some of the blocks, so the results mean nothing.
inline bool is_profiled = false;

struct Release {
    void operator()(void* memory) const { CUDA_CHECK_NOTHROW(cudaFree(memory)); }
    void operator()(cudaEvent_t event) const { CUDA_CHECK_NOTHROW(cudaEventDestroy(event)); }
};

inline std::unique_ptr<CUevent_st, Release> new_event() {
    cudaEvent_t event = nullptr;
    CUDA_CHECK(cudaEventCreate(&event));
    return {event, {}};
}

template <typename T>
__global__ void fill_at_random(T* values, size_t n, long long low, unsigned long long choices) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    unsigned long long bits = (i + 1) * 0x9E3779B97F4A7C15;
    for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 29) * 0xD6E8FEB86659FD93;
    if (i < n) values[i] = static_cast<T>(low + static_cast<long long>((bits >> 32) % choices));
}

}  // namespace timing
/// @endcond

/// Owns an array in device memory.
template <typename T>
using OnDevice = std::unique_ptr<T, timing::Release>;

/// `n` elements whose bytes are all zero.
template <typename T>
OnDevice<T> zeros_on_device(size_t n) {
    T* values = nullptr;
    CUDA_CHECK(cudaMalloc(&values, n * sizeof(T)));
    OnDevice<T> owner(values);
    CUDA_CHECK(cudaMemset(values, 0, n * sizeof(T)));
    return owner;
}

/// `n` whole numbers from `low` to `high`, as Ts. They are the same in every run.
template <typename T>
OnDevice<T> random_on_device(size_t n, long long low, long long high) {
    OnDevice<T> values = zeros_on_device<T>(n);
    CUDA_CHECK_LAUNCH(
        timing::fill_at_random<<<n / 256 + 1, 256>>>(values.get(), n, low, high - low + 1));
    return values;
}

/// Keeps a blank starter, which is very fast, out of the table.
/// @param results From zeros_on_device. Right code must make one of the first 32 nonzero.
template <typename T>
void require_results(const OnDevice<T>& results) {
    if (timing::is_profiled) return;
    char bytes[32 * sizeof(T)];
    CUDA_CHECK(cudaMemcpy(bytes, results.get(), sizeof bytes, cudaMemcpyDeviceToHost));
    if (std::all_of(bytes, bytes + sizeof bytes, [](char byte) { return byte == 0; }))
        throw std::runtime_error("it computes nothing");
}

/// The GPU's time for the work that `run` queues in the default stream, measured by events.
///
/// One run warms up. The result is the median of 21 more, or of as few as 3 once they have taken a
/// third of a second.
/// @throws cudalab::CudaError
template <typename Run>
double median_milliseconds(Run run) {
    const auto start = timing::new_event();
    const auto stop = timing::new_event();
    CUDA_CHECK_LAUNCH_SYNC(run());
    std::vector<float> times;
    for (float spent = 0; times.size() < 3 || (times.size() < 21 && spent < 333);
         spent += times.back()) {
        CUDA_CHECK(cudaEventRecord(start.get()));
        CUDA_CHECK_LAUNCH(run());
        CUDA_CHECK(cudaEventRecord(stop.get()));
        CUDA_CHECK(cudaEventSynchronize(stop.get()));
        CUDA_CHECK(cudaEventElapsedTime(&times.emplace_back(), start.get(), stop.get()));
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

}  // namespace labkit
