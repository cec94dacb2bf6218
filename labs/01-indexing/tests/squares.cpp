#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<int*> squares("squares");

DeviceArray<int> squared_by_kernel(const std::vector<int>& values) {
    DeviceArray data("data", values);
    squares.launch({1, 128}, data);
    REQUIRE_THAT(data, Holds(each(values, [](int value) { return value * value; })));
    return data;
}

}  // namespace

TEST_CASE("every element is replaced by its square", "[points=2]") {
    squared_by_kernel(distinct_ints(128, 2, 200));
    squared_by_kernel(distinct_ints(128, -40'000, 40'000));
    INFO(after_easy_values);
    squared_by_kernel(full_range(128, -46'340, 46'340));
}

TEST_CASE("each thread squares just one element", "[points=1]") {
    REQUIRE_THAT(squared_by_kernel(distinct_ints(128)), IsWrittenInParallel());
}
