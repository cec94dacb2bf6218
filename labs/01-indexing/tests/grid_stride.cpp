#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<int*, int, int> scale("scale");

void require_scaled(int n, int blocks, int threads) {
    const auto values = distinct_ints(n);
    const int factor = random_int(2, 9);
    DeviceArray data("data", values);
    scale.launch({blocks, threads}, data, n, factor);
    REQUIRE_THAT(data, Holds(each(values, [=](int value) { return value * factor; })));
    REQUIRE_THAT(data, IsWrittenInParallel(blocks_for(n, blocks * threads)));
}

}  // namespace

TEST_CASE("a grid with threads to spare still works") {
    for (const int n : edge_sizes) require_scaled(n, 4, 256);
}

TEST_CASE("256 threads cover 1000 elements", "[points=2]") {
    require_scaled(1000, 4, 64);
}

TEST_CASE("any grid covers any n", "[points=2]") {
    require_scaled(257, 2, 128);
    require_scaled(5000, 3, 33);
    require_scaled(33, 1, 1);
}
