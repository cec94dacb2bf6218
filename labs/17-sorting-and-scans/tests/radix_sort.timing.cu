#include "radix_sort.cu"

#include <climits>
#include <labkit_timing.cuh>
#include <stdexcept>

LABKIT_TIMING() {
    constexpr int n = 1 << 24;
    const auto input = labkit::random_on_device<int>(n, INT_MIN, INT_MAX);
    const auto keys = labkit::zeros_on_device<int>(n);
    const auto scratch = labkit::zeros_on_device<int>(4 * n + 4096);
    const double milliseconds = labkit::median_milliseconds([&] {
        CUDA_CHECK(
            cudaMemcpyAsync(keys.get(), input.get(), n * sizeof(int), cudaMemcpyDeviceToDevice));
        radix_sort(keys.get(), n, scratch.get());
    });
    std::vector<int> result(n);
    CUDA_CHECK(cudaMemcpy(result.data(), keys.get(), n * sizeof(int), cudaMemcpyDeviceToHost));
    if (!std::is_sorted(result.begin(), result.end()))
        throw std::runtime_error("it does not sort the keys");
    return {"a copy and a sort of 17 million keys", milliseconds, n,
            labkit::Measurement::Unit::elements};
}
