#include "one_atomic_per_warp.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int n = 1 << 26;
    constexpr int rows = 16;
    const auto values = labkit::random_on_device<int>(n, -999, 1000);
    const auto lists = labkit::zeros_on_device<int>(n);
    const auto counts = labkit::zeros_on_device<int>(rows);
    const double milliseconds = labkit::median_milliseconds([&] {
        CUDA_CHECK(cudaMemsetAsync(counts.get(), 0, rows * sizeof(int)));
        keep_positive<<<n / 256, 256>>>(values.get(), n, n / rows, lists.get(), counts.get());
    });
    return {"67 million values in 16 rows", milliseconds, n, labkit::Measurement::Unit::elements};
}
