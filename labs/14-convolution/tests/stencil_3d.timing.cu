#include "stencil_3d.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int cells = 512 * 512 * 256;
    const auto in = labkit::random_on_device<float>(cells, 0, 100);
    const auto out = labkit::zeros_on_device<float>(cells);
    const auto launch = [&] { heat_step(in.get(), out.get(), 512, 512, 256, 0.1f); };
    return {"512 by 512 by 256 cells", labkit::median_milliseconds(launch),
            2.0 * cells * sizeof(float), labkit::Measurement::Unit::bytes};
}
