#include "online_softmax.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int rows = 512;
    constexpr int columns = 131072;
    const auto in = labkit::random_on_device<float>(rows * columns, -4, 4);
    const auto out = labkit::zeros_on_device<float>(rows * columns);
    const double milliseconds =
        labkit::median_milliseconds([&] { softmax(in.get(), out.get(), rows, columns); });
    return {"512 rows of 131072 floats", milliseconds, 2.0 * rows * columns * sizeof(float),
            labkit::Measurement::Unit::bytes};
}
