#include <climits>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<int*, int, int> scale("scale");

void require_scaled(const std::vector<int>& values, int factor, int blocks, int threads) {
    const int n = static_cast<int>(values.size());
    DeviceArray data("data", values);
    scale.launch({blocks, threads}, data, n, factor);
    REQUIRE_THAT(data, Holds(each(values, [=](int value) { return value * factor; })));
    // Four at a time is fair too, with up to three left over at the end.
    REQUIRE_THAT(data, IsWrittenInParallel(4 * blocks_for(n, 4 * blocks * threads) + 3));
}

void require_scaled(int n, int blocks, int threads) {
    const auto values = distinct_ints(n);
    require_scaled(values, random_int(2, 9), blocks, threads);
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
    {
        INFO(after_easy_values);
        require_scaled(full_range(300, -INT_MAX / 3, INT_MAX / 3), -3, 2, 64);
        require_scaled(full_range(300, -100, 100), 20'000'001, 2, 64);
        require_scaled(distinct_ints(300), 0, 2, 64);
    }
    INFO(after_small_sizes);
    require_scaled(1000, 257, 256);
    require_scaled(full_range(large_size, 1, 1'000'000), 7, 5, 1024);
}
