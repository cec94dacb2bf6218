#include "transpose.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int side = 8192;
    const auto in = labkit::random_on_device<float>(side * side, -100, 100);
    const auto out = labkit::zeros_on_device<float>(side * side);
    const auto launch = [&] {
        transpose<<<dim3(side / 32, side / 32), dim3(32, 8)>>>(in.get(), out.get(), side, side);
    };
    return {"8192 by 8192 floats", labkit::median_milliseconds(launch),
            2.0 * side * side * sizeof(float), labkit::Measurement::Unit::bytes};
}
