#include <labkit/labkit.hpp>
#include <labkit/matchers/host_results.hpp>

using namespace labkit;

namespace {

const Function<void(const int*, int*, int)> square_on_gpu("square_on_gpu");

Run require_squared(const std::vector<int>& values) {
    const int n = static_cast<int>(values.size());
    HostArray input("input", values);
    HostArray<int> output("output", Unset{n});
    Run run = square_on_gpu(input, output, n);
    REQUIRE_THAT(output, Holds(each(values, [](int value) { return value * value; })).given(input));
    REQUIRE_THAT(output, IsComputedByKernels(run));
    REQUIRE_THAT(input, Holds(values));
    return run;
}

}  // namespace

TEST_CASE("the squares of 1000 numbers come back from the GPU", "[points=3]") {
    require_squared(distinct_ints(1000));
}

TEST_CASE("any number of elements works", "[points=1]") {
    for (const int n : {1, 2, 33, 256, 257, 5000}) require_squared(distinct_ints(n));
    {
        INFO(after_easy_values);
        require_squared(full_range(300, -46'340, 46'340));
    }
    INFO(after_small_sizes);
    require_squared(full_range(large_size, 2, 40'000));
}

TEST_CASE("all device memory is freed", "[points=1]") {
    REQUIRE_THAT(require_squared(distinct_ints(300)), HasNo(Kind::leak));
}
