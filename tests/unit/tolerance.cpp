#include "labkit/matchers/tolerance.hpp"

#include <limits>

#include "support/support.hpp"

using labkit::Tolerance;
using namespace cudalab::testing;

TEST_CASE("a tolerance adds its absolute part to a share of the expected value") {
    const Tolerance tolerance{.absolute = 0.5, .relative = 0.25};
    CHECK(tolerance.accepts(-10.5, -8));
    CHECK(tolerance.accepts(-5.5, -8));
    CHECK_FALSE(tolerance.accepts(-10.6, -8));
    CHECK_FALSE(tolerance.accepts(0.6, 0));
    CHECK(tolerance.explain(-11, -8) ==
          "\nThe difference is 3, and the tolerance for rounding is 2.5.");
    CHECK(Tolerance{}.accepts(-0.0, 0.0));
    CHECK_THROWS(Tolerance{.absolute = -1}.accepts(1, 1));
}

TEST_CASE("no tolerance is wide enough to mix up numbers, NaN and the infinities") {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const std::array values{1.0, infinity, -infinity, std::numeric_limits<double>::quiet_NaN()};
    const Tolerance widest{.absolute = infinity, .relative = 1};
    for (const double& actual : values) {
        for (const double& expected : values)
            CHECK(widest.accepts(actual, expected) == (&actual == &expected));
    }
    CHECK_THAT(widest.explain(values.back(), 1), ContainsSubstring("not a number"));
    CHECK_THAT(widest.explain(-infinity, 1), ContainsSubstring("overflow"));
}
