#include "constant_filter.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int size = 8192;
    const auto in = labkit::random_on_device<float>(size * size, 0, 255);
    const auto out = labkit::zeros_on_device<float>(size * size);
    const auto filter = labkit::random_on_device<float>(49, -9, 9);
    const auto launch = [&] { convolve(in.get(), out.get(), size, size, filter.get(), 3); };
    return {"8192 by 8192 pixels and a radius of 3", labkit::median_milliseconds(launch),
            2.0 * size * size * sizeof(float), labkit::Measurement::Unit::bytes};
}
