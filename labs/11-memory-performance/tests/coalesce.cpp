#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const float*, float*, int, float> scale("scale");

/// One multiplication rounds the same way everywhere, so the results are exact.
Run require_scaled(const std::vector<float>& values, float factor, int blocks, int threads,
                   bool counts_traffic = false) {
    const int n = static_cast<int>(values.size());
    DeviceArray in("in", values);
    DeviceArray<float> out("out", Unset{n});
    Run run = scale.with({.counts_traffic = counts_traffic})
                  .launch({blocks, threads}, in, out, n, factor);
    REQUIRE_THAT(out, Holds(each(values, [&](float value) { return value * factor; })).given(in));
    // Four at a time is fair too, with up to three left over at the end.
    if (!counts_traffic)
        REQUIRE_THAT(out, IsWrittenInParallel(4 * blocks_for(n, 4 * blocks * threads) + 3));
    return run;
}

Run require_scaled(int n, int blocks, int threads, bool counts_traffic = false) {
    const auto values = distinct_floats(n, -20'000, 20'000);
    return require_scaled(values, static_cast<float>(random_int(2, 9)), blocks, threads,
                          counts_traffic);
}

void require_whole_sectors(Counter counter, int n, int blocks, int threads) {
    REQUIRE_THAT(require_scaled(n, blocks, threads, true),
                 StaysWithin(counter, n / 8,
                             "A sector holds 8 floats, so " + show(n) + " floats fill " +
                                 show(n / 8) + " of them."));
}

}  // namespace

TEST_CASE("any grid scales any number of elements") {
    require_scaled(4096, 2, 128);
    require_scaled(1000, 1, 33);
    for (const int n : edge_sizes) require_scaled(n, 3, 64);
    require_scaled(50, 1, 1);
    {
        INFO(after_easy_values);
        require_scaled(random_fractions(500, -1, 1), -1234.567F, 3, 64);
        require_scaled(full_range<float>(500), 0.37F, 3, 64);
    }
    INFO(after_small_sizes);
    const auto values = random_fractions(large_size, -1, 1);
    require_scaled(values, 0.1F, 2, 1024);
    // Even the number of threads is above 2^16.
    require_scaled(values, 0.1F, 257, 256);
}

// Under a rubric, this leaves part marks for an answer that is wrong only at an edge.
TEST_CASE("a size that the grid divides evenly is scaled") {
    require_scaled(1024, 2, 128);
}

TEST_CASE("each sector of the input is read once", "[points=2][speed]") {
    require_whole_sectors(Counter::global_load_sectors, 4096, 2, 128);
    require_whole_sectors(Counter::global_load_sectors, 3072, 6, 64);
}

TEST_CASE("each sector of the output is written once", "[points=2][speed]") {
    require_whole_sectors(Counter::global_store_sectors, 4096, 2, 128);
    require_whole_sectors(Counter::global_store_sectors, 3072, 6, 64);
}
