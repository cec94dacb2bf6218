#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const float*, float*, int, float> scale("scale");

Run require_scaled(int n, int blocks, int threads, bool counts_traffic = false) {
    const auto values = distinct_floats(n, -20'000, 20'000);
    const auto factor = static_cast<float>(random_int(2, 9));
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
}

TEST_CASE("each sector of the input is read once", "[points=2]") {
    require_whole_sectors(Counter::global_load_sectors, 4096, 2, 128);
    require_whole_sectors(Counter::global_load_sectors, 3072, 6, 64);
}

TEST_CASE("each sector of the output is written once", "[points=2]") {
    require_whole_sectors(Counter::global_store_sectors, 4096, 2, 128);
    require_whole_sectors(Counter::global_store_sectors, 3072, 6, 64);
}
