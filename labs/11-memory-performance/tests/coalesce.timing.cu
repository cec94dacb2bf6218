#include "coalesce.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int n = 1 << 26;
    const auto in = labkit::random_on_device<float>(n, -100, 100);
    const auto out = labkit::zeros_on_device<float>(n);
    const auto launch = [&] { scale<<<n / (16 * 256), 256>>>(in.get(), out.get(), n, 3.0f); };
    return {"67 million floats", labkit::median_milliseconds(launch), 2.0 * n * sizeof(float),
            labkit::Measurement::Unit::bytes};
}
