#include <climits>
#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>

#include "who_works.hpp"

using namespace labkit;

namespace {

const Function<void(int*, int, int*)> radix_sort("radix_sort");

/// What the wrong order of `actual` shows about its cause.
std::string explain_order(const std::vector<int>& input, const std::vector<int>& actual,
                          const std::vector<int>& expected, const std::vector<int>& scratch) {
    if (expected.size() > 2 && !std::ranges::search(scratch, expected).empty())
        return "The sorted keys are in scratch. After an odd number of passes, they must be copied "
               "back";
    if (actual == input) return "The keys are still in their first order";
    auto sorted = actual;
    std::ranges::sort(sorted);
    if (sorted != expected) return "These are no longer the same keys: some are lost";
    if (std::ranges::is_sorted(actual, {}, [](int key) { return static_cast<unsigned>(key); }))
        return "The negative keys come last. This order would be right for unsigned keys";
    return "No key is lost, so either a digit has no pass, or a pass is not stable: it undoes the "
           "order that earlier passes gave to keys with equal digits";
}

Run require_sorted(const std::vector<int>& numbers, const Scenario& scenario = {}) {
    const int n = static_cast<int>(numbers.size());
    auto expected = numbers;
    std::ranges::sort(expected);
    DeviceArray keys("keys", numbers);
    DeviceArray<int> scratch("scratch", Unset{4 * n + 4096});
    Run run = radix_sort.with(scenario)(keys, n, scratch);

    REQUIRE_THAT(run, HasNo(Kind::barrier_divergence));
    REQUIRE_THAT(run, LeavesNoError());
    const std::string cause = keys.values() == expected ? ""
                                                        : explain_order(numbers, keys.values(),
                                                                        expected, scratch.values());
    REQUIRE_THAT(keys, Holds(expected).given([&](std::size_t i) {
        return "that is at index " + show(i) + " in ascending order.\n" + cause;
    }));
    REQUIRE_THAT(run, LaunchesNoLibrary("Sort"));
    REQUIRE_THAT(run, LeavesTheWorkToTheGpu());
    if (numbers != expected) REQUIRE_THAT(keys, IsWrittenInParallel(256));
    REQUIRE_THAT(run, TakesAtMostSteps(1000));
    REQUIRE_THAT(run, HasNo(Kind::leak));
    return run;
}

}  // namespace

TEST_CASE("a few keys are sorted, and none is lost", "[points=3]") {
    require_sorted(random_values(200, 0, 15));
    require_sorted(distinct_ints(250, 0, 4000));
    for (const int n : {0, 1}) require_sorted(distinct_ints(n));
    INFO("Smaller keys came out right. Do the passes cover all 32 bits of a key?");
    require_sorted(full_range(129, 0, INT_MAX));
}

TEST_CASE("the keys of many blocks are sorted together", "[points=3]") {
    require_sorted(full_range(4097, 0, INT_MAX), {.work_allowance = 2});
    INFO(after_small_sizes);
    // The optimised build is several times as quick to simulate.
    require_sorted(random_values(large_size, 0, 1 << 20),
                   {.counts_traffic = true, .work_allowance = 4});
}

TEST_CASE("negative keys come first", "[points=2]") {
    require_sorted(full_range(1000));
}

TEST_CASE("it makes few passes over the keys", "[points=2][speed]") {
    require_sorted({2, 1});
    constexpr int n = 8192;
    REQUIRE_THAT(require_sorted(full_range(n, 0, INT_MAX), {.counts_traffic = true}),
                 StaysWithin(Counter::global_load_requests, 48 * n / 32,
                             "That is 48 for every 32 keys. Each pass reads all the keys twice, so "
                             "how many passes can you afford?"));
}
