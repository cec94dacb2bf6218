#include "tiled_matmul.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int side = 2048;
    const auto a = labkit::random_on_device<float>(side * side, -9, 9);
    const auto b = labkit::random_on_device<float>(side * side, -8, 8);
    const auto c = labkit::zeros_on_device<float>(side * side);
    const auto launch = [&] {
        matmul<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(a.get(), b.get(), c.get(), side, side,
                                                             side);
    };
    return {"two matrices of 2048 by 2048", labkit::median_milliseconds(launch),
            2.0 * side * side * side, labkit::Measurement::Unit::flops};
}
