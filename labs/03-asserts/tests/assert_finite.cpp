#include <labkit/labkit.hpp>
#include <limits>

using namespace labkit;

namespace {

using Limits = std::numeric_limits<float>;

const Kernel<const float*, float*, int> halve("halve");

void require_rejected(float bad) {
    auto values = distinct_floats(300);
    const int position = random_int(1, 299);
    values[position] = bad;
    DeviceArray in("in", values);
    DeviceArray<float> out("out", Unset{300});
    const auto kernel = halve.with({.story = "with in[" + show(position) + "] = " + show(bad),
                                    .expected = {Kind::assert_failed}});
    REQUIRE_THAT(kernel.launch({2, 256}, in, out, 300), FailsAnAssert());
}

}  // namespace

TEST_CASE("every finite number is accepted, even zero and the largest") {
    auto values = distinct_floats(256);
    values.insert(values.begin(), {0, Limits::max(), Limits::lowest(), 2 * Limits::denorm_min()});
    DeviceArray in("in", values);
    DeviceArray<float> out("out", Unset{260});
    halve.with({.story = "starting with 0, the largest and most negative floats, and a tiny one"})
        .launch({2, 256}, in, out, 260);
    REQUIRE_THAT(out, Holds(each(values, [](float value) { return value / 2; })).given(in));
    REQUIRE_THAT(out, IsWrittenInParallel());
}

TEST_CASE("NaN fails an assert", "[points=1]") {
    require_rejected(Limits::quiet_NaN());
}

TEST_CASE("infinity fails an assert", "[points=1]") {
    require_rejected(Limits::infinity());
}

TEST_CASE("minus infinity fails an assert", "[points=1]") {
    require_rejected(-Limits::infinity());
}
