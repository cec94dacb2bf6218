#include "fuse.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int n = 1 << 26;
    const auto voice = labkit::random_on_device<float>(n, -50, 50);
    const auto music = labkit::random_on_device<float>(n, -90, 90);
    const auto out = labkit::zeros_on_device<float>(n);
    const auto launch = [&] { mix(voice.get(), music.get(), out.get(), n, 3.0f, 100.0f); };
    const double milliseconds = labkit::median_milliseconds(launch);
    labkit::require_results(out);
    return {"67 million samples", milliseconds, 3.0 * n * sizeof(float),
            labkit::Measurement::Unit::bytes};
}
