#include <climits>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, int, int*> find_first("find_first");

/// @param numbers None equals `target`, which is then put at `places`.
void require_found(std::vector<int> numbers, int target, const std::vector<int>& places,
                   int threads, const Scenario& scenario = {}) {
    const int n = static_cast<int>(numbers.size());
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

void require_first(int n, const std::vector<int>& places, int threads = 128,
                   const Scenario& scenario = {}) {
    require_found(distinct_ints(n), -7, places, threads, scenario);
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
    {
        INFO(after_easy_values);
        // Neighbours that a float cannot tell apart, and values that differ only in their high
        // bits.
        require_found(std::vector(100, INT_MAX - 1), INT_MAX, {70, 90}, 33);
        require_found(std::vector(100, INT_MIN), 0, {99}, 1024);
    }
    INFO(after_small_sizes);
    require_found(full_range(large_size, 6, INT_MAX), 5, {66'000, large_size - 1}, 1024);
}

TEST_CASE("a thread that is held up does not overwrite a lower index", "[points=1]") {
    for (const Scenario& scenario : stalling_at_each_access())
        require_first(60, distinct_ints(40, 0, 59), 1, scenario);
}
