#include "softmax.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int rows = 16384;
    constexpr int columns = 4096;
    const auto in = labkit::random_on_device<float>(rows * columns, -4, 4);
    const auto out = labkit::zeros_on_device<float>(rows * columns);
    const double milliseconds =
        labkit::median_milliseconds([&] { softmax(in.get(), out.get(), rows, columns); });
    labkit::require_results(out);
    return {"16384 rows of 4096 floats", milliseconds, 2.0 * rows * columns * sizeof(float),
            labkit::Measurement::Unit::bytes};
}
