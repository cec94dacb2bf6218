#include "flash_attention.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int length = 2048;
    constexpr int heads = 32;
    constexpr int floats = length * heads * 32;
    const auto q = labkit::random_on_device<float>(floats, -1, 1);
    const auto k = labkit::random_on_device<float>(floats, -2, 2);
    const auto v = labkit::random_on_device<float>(floats, -3, 3);
    const auto out = labkit::zeros_on_device<float>(floats);
    const double milliseconds = labkit::median_milliseconds(
        [&] { flash_attention(q.get(), k.get(), v.get(), out.get(), length, length, heads); });
    labkit::require_results(out);
    // Two multiply-adds for each float of q and each key that it sees.
    return {"32 heads at 2048 positions", milliseconds, 4.0 * floats * (length + 1) / 2,
            labkit::Measurement::Unit::flops};
}
