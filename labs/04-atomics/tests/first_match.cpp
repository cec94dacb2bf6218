#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, int, int*> find_first("find_first");

void require_first(int n, const std::vector<int>& places, int threads = 128,
                   const Scenario& scenario = {}) {
    constexpr int target = -7;
    auto numbers = distinct_ints(n);
    for (const int place : places) numbers[place] = target;
    DeviceArray values("values", numbers);
    DeviceArray first("first", std::vector{n});
    find_first.with(scenario).launch({blocks_for(n, threads), threads}, values, n, target, first);
    const int expected = places.empty() ? n : std::ranges::min(places);
    REQUIRE_THAT(first,
                 Holds(std::vector{expected})
                     .given(because(places.empty() ? "nothing matches"
                                                   : "that is the lowest index that matches")));
    REQUIRE_THAT(values, IsReadInParallel());
}

}  // namespace

TEST_CASE("no match leaves n, and one match gives its index") {
    require_first(1000, {});
    require_first(1000, {999});
    require_first(33, {0});
}

TEST_CASE("the lowest of neighbouring matches wins", "[points=1]") {
    require_first(100, {40, 41, 45, 50});
}

TEST_CASE("the lowest match wins, whichever block runs first", "[points=1]") {
    require_first(1000, {130, 300, 301, 600, 999});
    for (const int lowest : {0, 127, 128, 700}) require_first(1000, distinct_ints(60, lowest, 999));
}

TEST_CASE("a thread that is held up does not overwrite a lower index", "[points=1]") {
    for (const Scenario& scenario : stalling_at_each_access())
        require_first(60, distinct_ints(40, 0, 59), 1, scenario);
}
