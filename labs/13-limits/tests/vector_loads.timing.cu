#include "vector_loads.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int n = 1 << 26;
    const auto recording = labkit::random_on_device<float>(n + 1, -100, 100);
    const auto launch = [&] { amplify(recording.get() + 1, n, -1.0f); };
    return {"67 million samples", labkit::median_milliseconds(launch), 2.0 * n * sizeof(float),
            labkit::Measurement::Unit::bytes};
}
