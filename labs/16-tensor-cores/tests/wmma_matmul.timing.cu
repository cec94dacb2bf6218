#include "wmma_matmul.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int side = 4096;
    const auto a = labkit::random_on_device<half>(side * side, -9, 9);
    const auto b = labkit::random_on_device<half>(side * side, -8, 8);
    const auto c = labkit::zeros_on_device<float>(side * side);
    const auto multiply = [&] { matmul(a.get(), b.get(), c.get(), side, side, side); };
    const double milliseconds = labkit::median_milliseconds(multiply);
    labkit::require_results(c);
    return {"two matrices of 4096 by 4096 halves", milliseconds, 2.0 * side * side * side,
            labkit::Measurement::Unit::flops};
}
