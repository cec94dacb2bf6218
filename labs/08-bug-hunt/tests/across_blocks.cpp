#include <climits>
#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>

using namespace labkit;

namespace {

const Function<void(int*, int, int)> spread_heat("spread_heat");
const Function<void(int, int)> spread_heat_on_a_new_rod("spread_heat_on_a_new_rod");

std::vector<int> blended(const std::vector<int>& cells) {
    const int n = static_cast<int>(cells.size());
    std::vector<int> next(n);
    for (int i = 0; i < n; ++i)
        next[i] = (cells[std::max(i - 1, 0)] + 2 * cells[i] + cells[std::min(i + 1, n - 1)]) / 4;
    return next;
}

void require_spread(const std::vector<int>& cells, int steps) {
    const int n = static_cast<int>(cells.size());
    std::vector<std::vector<int>> after{cells};
    for (int step = 0; step < steps; ++step) after.push_back(blended(after.back()));

    DeviceArray heat("heat", after.front());
    const Run run = spread_heat(heat, n, steps);
    for (int done = 0; done < steps; ++done) {
        INFO("heat holds the rod as it was after "
             << done << " of the " << steps << " steps.\n"
             << "The rest did not build on each other, or their result is in another buffer.");
        REQUIRE((after[done] == after.back() || heat.values() != after[done]));
    }
    REQUIRE_THAT(heat,
                 Holds(after.back()).given(because("that is its heat after step " + show(steps))));
    if (steps > 0 && n > 1) REQUIRE_THAT(heat, IsWrittenInParallel());
    REQUIRE_THAT(run, HasNo(Kind::barrier_divergence));
    REQUIRE_THAT(run, HasNo(Kind::leak));
}

}  // namespace

TEST_CASE("a rod of many blocks is right after two steps, and nothing leaks", "[points=3]") {
    require_spread(distinct_ints(1000), 2);
    require_spread(distinct_ints(3000), 2);
    {
        INFO(after_easy_values);
        require_spread(full_range(600, INT_MIN / 4, INT_MAX / 4), 2);
    }
    INFO(after_small_sizes);
    require_spread(random_values(large_size, 0, 40'000), 2);
    if (!on_simulator()) return;
    REQUIRE_THAT(spread_heat_on_a_new_rod.with({.skips_kernels = true})(huge_size, 2),
                 LaunchesAThreadForEach(huge_size));
}

TEST_CASE("any number of steps leaves the result in heat", "[points=2]") {
    for (const int steps : {3, 1, 0, 4, 7}) require_spread(distinct_ints(1100), steps);
    require_spread(distinct_ints(300), 259);
}

TEST_CASE("short rods still work") {
    for (const int n : {1, 2, 33, 255, 256}) require_spread(distinct_ints(n), 3);
}
