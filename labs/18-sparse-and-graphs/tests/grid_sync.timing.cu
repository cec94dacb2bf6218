#include "grid_sync.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int n = 1 << 14;
    constexpr int steps = 1000;
    const auto even = labkit::random_on_device<float>(n, 0, 100);
    const auto odd = labkit::zeros_on_device<float>(n);
    const auto run = [&] { diffuse(even.get(), odd.get(), n, steps); };
    return {"1000 steps of 16,384 cells", labkit::median_milliseconds(run), 1.0 * n * steps,
            labkit::Measurement::Unit::elements};
}
