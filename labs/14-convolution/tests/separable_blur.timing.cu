#include "separable_blur.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int size = 8192;
    const auto in = labkit::random_on_device<float>(size * size, 0, 255);
    const auto out = labkit::zeros_on_device<float>(size * size);
    const auto scratch = labkit::zeros_on_device<float>(size * size);
    const auto launch = [&] { blur(in.get(), out.get(), scratch.get(), size, size); };
    return {"8192 by 8192 pixels", labkit::median_milliseconds(launch),
            2.0 * size * size * sizeof(float), labkit::Measurement::Unit::bytes};
}
