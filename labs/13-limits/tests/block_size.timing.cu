#include "block_size.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int n = 1 << 24;
    constexpr int bins = 256;
    const auto values = labkit::random_on_device<int>(n, 0, bins - 1);
    const auto counts = labkit::zeros_on_device<int>(bins);
    const auto launch = [&] { histogram(values.get(), n, counts.get(), bins); };
    return {"17 million values in 256 bins", labkit::median_milliseconds(launch),
            1.0 * n * sizeof(int), labkit::Measurement::Unit::bytes};
}
