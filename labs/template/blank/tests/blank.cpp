// The points of the tests must add up to those in lab.toml. A test that the starter passes has
// none.
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int*, int> twice("twice");

void require_doubled(int n, int block_size) {
    const auto values = distinct_ints(n, -1'000'000'000, 1'000'000'000);
    DeviceArray in("in", values);
    DeviceArray<int> out("out", Unset{n});
    twice.launch({blocks_for(n, block_size), block_size}, in, out, n);
    REQUIRE_THAT(out, Holds(each(values, [](int value) { return 2 * value; })).given(in));
    REQUIRE_THAT(out, IsWrittenInParallel());
}

}  // namespace

TEST_CASE("whole blocks double their elements", "[points=1]") {
    require_doubled(512, 128);
}

TEST_CASE("any number of elements is doubled", "[points=2]") {
    for (const int n : edge_sizes) require_doubled(n, 256);
    require_doubled(70'001, 1024);
}
