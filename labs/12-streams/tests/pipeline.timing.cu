#include "pipeline.cu"

#include <labkit_timing.cuh>

LABKIT_TIMING() {
    constexpr int n = 1 << 25;
    constexpr int chunk = 1 << 20;
    int* memory = nullptr;
    CUDA_CHECK(cudaMallocHost(&memory, 2 * sizeof(int) * n));
    const std::unique_ptr<int, decltype(&cudaFreeHost)> pinned(memory, &cudaFreeHost);
    std::fill_n(memory, n, 7);
    const auto buffer_a = labkit::zeros_on_device<int>(chunk);
    const auto buffer_b = labkit::zeros_on_device<int>(chunk);
    const auto run = [&] {
        transform_in_chunks(memory, memory + n, n, buffer_a.get(), buffer_b.get(), chunk);
    };
    return {"128 MiB, there and back in 32 chunks", labkit::median_milliseconds(run),
            2.0 * n * sizeof(int), labkit::Measurement::Unit::bytes};
}
