#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, const int*, int*, int> gather("gather");
constexpr int table_size = 50;

void require_rejected(int bad) {
    auto picks = random_values(300, 0, table_size - 1);
    const int position = random_int(1, 299);
    picks[position] = bad;
    DeviceArray table("table", distinct_ints(table_size));
    DeviceArray indices("indices", picks);
    DeviceArray<int> out("out", Unset{300});
    const auto kernel = gather.with({.story = "with indices[" + show(position) + "] = " + show(bad),
                                     .expected = {Kind::assert_failed}});
    REQUIRE_THAT(kernel.launch({2, 256}, table, table_size, indices, out, 300), FailsAnAssert());
}

}  // namespace

TEST_CASE("valid indices are accepted, from the first to the last") {
    for (const int n : {1000, 2, 33, 256}) {
        const auto entries = distinct_ints(table_size);
        auto picks = random_values(n, 0, table_size - 1);
        picks.front() = 0;
        picks.back() = table_size - 1;
        DeviceArray table("table", entries);
        DeviceArray indices("indices", picks);
        DeviceArray<int> out("out", Unset{n});
        gather.launch({blocks_for(n, 256), 256}, table, table_size, indices, out, n);
        REQUIRE_THAT(out,
                     Holds(each(picks, [&](int pick) { return entries[pick]; })).given(indices));
        REQUIRE_THAT(out, IsWrittenInParallel());
    }
}

TEST_CASE("an index that is too large fails an assert before it is used", "[points=2]") {
    require_rejected(table_size);
    require_rejected(table_size + 70);
}

TEST_CASE("a negative index fails an assert before it is used", "[points=2]") {
    require_rejected(-1);
}
