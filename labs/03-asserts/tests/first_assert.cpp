#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const float*, float*, int> roots("roots");

float square(float root) {
    return root * root;
}

void require_rejected(float bad, int position) {
    auto values = each(distinct_floats(1000, 1, 500), square);
    values[position] = bad;
    DeviceArray in("in", values);
    DeviceArray<float> out("out", Unset{1000});
    const auto kernel = roots.with({.story = "with in[" + show(position) + "] = " + show(bad),
                                    .expected = {Kind::assert_failed}});
    REQUIRE_THAT(kernel.launch({4, 256}, in, out, 1000), FailsAnAssert());
}

}  // namespace

TEST_CASE("valid input is accepted, and zero is valid") {
    for (const int n : {1000, 1, 33, 256}) {
        auto expected = distinct_floats(n, 1, 500);
        expected[n / 2] = 0;
        auto squares = each(expected, square);
        // Minus zero is not negative either.
        if (n == 33) squares[n / 2] = -0.0F;
        DeviceArray in("in", squares);
        DeviceArray<float> out("out", Unset{n});
        roots.with({.story = "with in[" + show(n / 2) + "] = 0, and the rest positive"})
            .launch({blocks_for(n, 256), 256}, in, out, n);
        REQUIRE_THAT(out, Holds(expected).given(in));
        REQUIRE_THAT(out, IsWrittenInParallel());
    }
}

TEST_CASE("a negative first element fails an assert", "[points=1]") {
    require_rejected(-4, 0);
}

TEST_CASE("a negative element anywhere fails an assert, however small", "[points=2]") {
    require_rejected(-9, random_int(257, 998));
    require_rejected(-1e-20F, 999);
}
