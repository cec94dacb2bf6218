#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<void(const int*, int*, int)> square_on_gpu("square_on_gpu");

Run require_squared(int n) {
    const auto values = distinct_ints(n);
    HostArray input("input", values);
    HostArray<int> output("output", Unset{n});
    Run run = square_on_gpu(input, output, n);
    REQUIRE_THAT(output, Holds(each(values, [](int value) { return value * value; })).given(input));
    REQUIRE_THAT(output, IsWrittenInParallel());
    REQUIRE_THAT(input, Holds(values));
    return run;
}

}  // namespace

TEST_CASE("the squares of 1000 numbers come back from the GPU", "[points=3]") {
    require_squared(1000);
}

TEST_CASE("any number of elements works", "[points=1]") {
    for (const int n : {1, 2, 33, 256, 257, 5000}) require_squared(n);
}

TEST_CASE("all device memory is freed", "[points=1]") {
    REQUIRE_THAT(require_squared(300), HasNo(Kind::leak));
}
