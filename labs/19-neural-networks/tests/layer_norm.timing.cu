#include "layer_norm.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int rows = 16384;
    constexpr int columns = 4096;
    const auto in = labkit::random_on_device<float>(rows * columns, -4, 4);
    const auto gain = labkit::random_on_device<float>(columns, 1, 3);
    const auto bias = labkit::random_on_device<float>(columns, -1, 1);
    const auto out = labkit::zeros_on_device<float>(rows * columns);
    const double milliseconds = labkit::median_milliseconds(
        [&] { layer_norm(in.get(), gain.get(), bias.get(), out.get(), rows, columns, 1e-5f); });
    labkit::require_results(out);
    return {"16384 rows of 4096 floats", milliseconds, 2.0 * rows * columns * sizeof(float),
            labkit::Measurement::Unit::bytes};
}
