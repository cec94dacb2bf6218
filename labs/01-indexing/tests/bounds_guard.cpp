#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<int*, int> add_one("add_one");

void require_one_added(int n, int blocks, int threads) {
    const auto values = distinct_ints(n);
    DeviceArray data("data", values);
    add_one.launch({blocks, threads}, data, n);
    REQUIRE_THAT(data, Holds(each(values, [](int value) { return value + 1; })));
    REQUIRE_THAT(data, IsWrittenInParallel());
}

}  // namespace

TEST_CASE("with no spare threads, every element gets one added") {
    require_one_added(1024, 4, 256);
}

TEST_CASE("1024 threads touch only the 1000 elements", "[points=2]") {
    require_one_added(1000, 4, 256);
}

TEST_CASE("any number of elements works, even none", "[points=2]") {
    for (const int n : edge_sizes) require_one_added(n, blocks_for(n, 256), 256);
}

TEST_CASE("whole blocks can be spare", "[points=1]") {
    require_one_added(100, 8, 32);
    require_one_added(70, 3, 1000);
}
