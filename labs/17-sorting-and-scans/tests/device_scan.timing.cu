#include "device_scan.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int n = 1 << 25;
    const auto values = labkit::random_on_device<float>(n, 1, 3);
    const auto sums = labkit::zeros_on_device<float>(n);
    const auto scratch = labkit::zeros_on_device<float>(n + 1024);
    const double milliseconds = labkit::median_milliseconds(
        [&] { exclusive_scan(values.get(), n, sums.get(), scratch.get()); });
    labkit::require_results(sums);
    return {"34 million floats", milliseconds, n, labkit::Measurement::Unit::elements};
}
