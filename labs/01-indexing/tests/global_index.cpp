#include <climits>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int*> double_each("double_each");

void require_doubled(int blocks, int threads, const std::vector<int>& values) {
    const int n = blocks * threads;
    DeviceArray in("in", values);
    DeviceArray<int> out("out", Unset{n});
    double_each.launch({blocks, threads}, in, out);
    REQUIRE_THAT(out, Holds(each(values, [](int value) { return 2 * value; })).given(in));
    REQUIRE_THAT(out, IsWrittenInParallel());
}

void require_doubled(int blocks, int threads) {
    require_doubled(blocks, threads, distinct_ints(blocks * threads));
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
    {
        INFO(after_easy_values);
        require_doubled(2, 50, full_range(100, INT_MIN / 2, INT_MAX / 2));
    }
    INFO(after_small_sizes);
    require_doubled(666, 100, full_range(66'600, 1, 1'000'000));
}
