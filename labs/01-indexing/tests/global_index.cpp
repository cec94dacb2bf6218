#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int*> double_each("double_each");

void require_doubled(int blocks, int threads) {
    const int n = blocks * threads;
    const auto values = distinct_ints(n);
    DeviceArray in("in", values);
    DeviceArray<int> out("out", Unset{n});
    double_each.launch({blocks, threads}, in, out);
    REQUIRE_THAT(out, Holds(each(values, [](int value) { return 2 * value; })).given(in));
    REQUIRE_THAT(out, IsWrittenInParallel());
}

}  // namespace

TEST_CASE("one block doubles its elements") {
    require_doubled(1, 256);
}

TEST_CASE("four blocks of 256 cover 1024 elements", "[points=2]") {
    require_doubled(4, 256);
}

TEST_CASE("blocks of any size work", "[points=2]") {
    require_doubled(3, 64);
    require_doubled(7, 33);
    require_doubled(2, 1024);
    require_doubled(40, 1);
}
