#include "divergence.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int n = 1 << 26;
    constexpr int rounds = 256;
    const auto in = labkit::random_on_device<unsigned>(n, 0, 1 << 30);
    const auto keys = labkit::random_on_device<unsigned>(rounds, 0, 1 << 30);
    const auto out = labkit::zeros_on_device<unsigned>(n);
    const double milliseconds = labkit::median_milliseconds(
        [&] { scramble<<<n / 256, 256>>>(in.get(), out.get(), n, keys.get(), rounds); });
    return {"67 million elements, 256 rounds", milliseconds, n,
            labkit::Measurement::Unit::elements};
}
