#include "cuda_graph.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int n = 1 << 14;
    constexpr int days = 1000;
    const auto rabbits = labkit::random_on_device<float>(n, 8, 12);
    const auto foxes = labkit::random_on_device<float>(n, 4, 6);
    const auto changes = labkit::zeros_on_device<float>(2 * n);
    // A blocking stream, so the events in the default stream wait for it.
    cudaStream_t stream = nullptr;
    CUDA_CHECK(cudaStreamCreate(&stream));
    const double milliseconds = labkit::median_milliseconds([&] {
        simulate(rabbits.get(), foxes.get(), changes.get(), changes.get() + n, n, days, stream);
    });
    CUDA_CHECK(cudaStreamDestroy(stream));
    return {"1000 days on 16,384 islands", milliseconds, 1.0 * n * days,
            labkit::Measurement::Unit::elements};
}
