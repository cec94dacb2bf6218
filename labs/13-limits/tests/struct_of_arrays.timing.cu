#include "struct_of_arrays.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int n = 1 << 24;
    const auto storage = labkit::random_on_device<float>(6 * n, -100, 100);
    const auto launch = [&] { fall<<<n / 256, 256>>>(storage.get(), n, 9.81f, 0.01f); };
    return {"17 million particles", labkit::median_milliseconds(launch), 4.0 * n * sizeof(float),
            labkit::Measurement::Unit::bytes};
}
