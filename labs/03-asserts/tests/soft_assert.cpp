#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int*, int*, int*> double_positives("double_positives");
const Kernel<const int*, int*, int*> check_even_places("check_even_places");

struct Trial {
    std::vector<int> values = distinct_ints(128);
    DeviceArray<int> out{"out", std::vector<int>(128)};
    DeviceArray<int> evaluations{"evaluations", std::vector<int>(128)};

    explicit Trial(const std::vector<int>& bad_places) {
        // True, though all of its low bits are 0.
        values[2] = 1 << 29;
        for (const int place : bad_places) values[place] = -values[place];
        DeviceArray in("in", values);
        DeviceArray flag("flag", std::vector{0});
        const std::string story =
            "the condition is false in " + show(bad_places.size()) + " of the threads";
        double_positives.with({.story = "where " + story, .quiet_warnings = {Kind::global_race}})
            .launch({2, 64}, in, out, evaluations, flag);
        REQUIRE_THAT(flag, Holds(std::vector{bad_places.empty() ? 0 : 1}).given(because(story)));
    }
};

}  // namespace

TEST_CASE("a true condition is evaluated once, and changes nothing") {
    const Trial trial({});
    REQUIRE_THAT(trial.out, Holds(each(trial.values, [](int value) {
                                return 2 * value;
                            })).given(because("its condition held")));
    REQUIRE_THAT(trial.evaluations,
                 Holds(std::vector(128, 1)).given(because("a condition must be evaluated once")));
}

TEST_CASE("a false condition sets the flag, and the GPU stays usable", "[points=2]") {
    const Trial one({70});
    const Trial several({0, 1, 40, 127});
    REQUIRE_THAT(several.evaluations,
                 Holds(std::vector(128, 1)).given(because("a condition must be evaluated once")));
}

TEST_CASE("a failing thread goes no further, and the others finish", "[points=1]") {
    const Trial trial({5, 99});
    const auto expected = each(trial.values, [](int value) { return value > 0 ? 2 * value : 0; });
    REQUIRE_THAT(
        trial.out,
        Holds(expected).given(because("only the threads whose condition is false should return")));
}

TEST_CASE("it can stand between an if and its else", "[points=2]") {
    {
        INFO("Your macro does not expand to exactly one statement, so the else has lost its if.");
        REQUIRE_THAT(build_named("if_else"), Compiles());
    }
    DeviceArray in("in", std::vector{3, 5, -7, 9});
    DeviceArray out("out", std::vector{0, 0, 0, 0});
    DeviceArray flag("flag", std::vector{0});
    check_even_places.with({.build = "if_else"}).launch({1, 4}, in, out, flag);
    REQUIRE_THAT(out,
                 Holds(std::vector{0, 5, 0, 9})
                     .given(because(
                         "the else belongs to the kernel's if, and not to one inside your macro")));
    REQUIRE_THAT(flag, Holds(std::vector{1}).given(because("in[2] is -7")));
}
