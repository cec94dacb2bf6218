#include <climits>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<int*, int> add_one("add_one");

void require_one_added(const std::vector<int>& values, int blocks, int threads) {
    const int n = static_cast<int>(values.size());
    DeviceArray data("data", values);
    add_one.launch({blocks, threads}, data, n);
    REQUIRE_THAT(data, Holds(each(values, [](int value) { return value + 1; })));
    REQUIRE_THAT(data, IsWrittenInParallel());
}

}  // namespace

TEST_CASE("with no spare threads, every element gets one added") {
    require_one_added(distinct_ints(1024), 4, 256);
}

TEST_CASE("1024 threads touch only the 1000 elements", "[points=2]") {
    require_one_added(distinct_ints(1000), 4, 256);
}

TEST_CASE("any number of elements works, even none", "[points=2]") {
    for (const int n : edge_sizes) require_one_added(distinct_ints(n), blocks_for(n, 256), 256);
    {
        INFO(after_easy_values);
        require_one_added(full_range(300, INT_MIN, INT_MAX - 1), 2, 256);
    }
    INFO(after_small_sizes);
    require_one_added(full_range(large_size, 1, 1'000'000), blocks_for(large_size, 256), 256);
}

TEST_CASE("whole blocks can be spare", "[points=1]") {
    require_one_added(distinct_ints(100), 8, 32);
    require_one_added(distinct_ints(70), 3, 1000);
}
