#include <climits>
#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, int*> sum_groups("sum_groups");

/// Any 32 of these add up to an int.
constexpr int largest = INT_MAX / 32;

void require_summed(const std::vector<int>& numbers, int threads) {
    const int n = static_cast<int>(numbers.size());
    std::vector<int> expected((n + 31) / 32);
    for (int i = 0; i < n; ++i) expected[i / 32] += numbers[i];
    DeviceArray values("values", numbers);
    DeviceArray<int> totals("totals", Unset{(n + 31) / 32});
    const Run run = sum_groups.launch({blocks_for(n, threads), threads}, values, n, totals);

    REQUIRE_THAT(totals, Holds(expected).given([n](std::size_t group) {
        const int first = static_cast<int>(group) * 32;
        return "that is the sum of values[" + show(first) + "] to values[" +
               show(std::min(first + 32, n) - 1) + "]";
    }));
    REQUIRE_THAT(values, IsReadInParallel());
    REQUIRE_THAT(run, MakesNoAtomics());
    REQUIRE_THAT(run, UsesNoSharedMemory());
    // A load, the shuffles, and a store.
    REQUIRE_THAT(run, TakesAtMostSteps(1 + 20 + 1));
    REQUIRE_THAT(run, HasNo(Kind::global_race));
}

void require_summed(int n, int threads) {
    require_summed(distinct_ints(n, -2000, 9000), threads);
}

}  // namespace

TEST_CASE("one warp adds up its 32 values", "[points=2]") {
    require_summed(32, 32);
    INFO(after_easy_values);
    require_summed(full_range(32, -largest, largest), 32);
    require_summed(full_range(32, largest - 999, largest), 32);
    require_summed(full_range(32, -largest, 999 - largest), 32);
}

TEST_CASE("every warp has a total of its own", "[points=1]") {
    require_summed(512, 256);
    require_summed(288, 96);
    INFO(after_small_sizes);
    require_summed(random_values(blocks_for(large_size, 1024) * 1024, -2000, 9000), 1024);
}

TEST_CASE("a short last group adds up only the values that it has", "[points=2]") {
    require_summed(20, 32);
    for (const int n : edge_sizes) require_summed(n, 128);
}
