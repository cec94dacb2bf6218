#include "double_buffer.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int side = 4096;
    const auto a = labkit::random_on_device<float>(side * side, -9, 9);
    const auto b = labkit::random_on_device<float>(side * side, -8, 8);
    const auto c = labkit::zeros_on_device<float>(side * side);
    const auto multiply = [&] { matmul(a.get(), b.get(), c.get(), side, side, side); };
    return {"two matrices of 4096 by 4096", labkit::median_milliseconds(multiply),
            2.0 * side * side * side, labkit::Measurement::Unit::flops};
}
