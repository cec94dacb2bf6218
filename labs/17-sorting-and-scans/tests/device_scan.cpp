#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>
#include <map>

#include "who_works.hpp"

using namespace labkit;

namespace {

const Function<void(const float*, int, float*, float*)> exclusive_scan("exclusive_scan");

constexpr int largest_tile = 1024;

Expectation<UntypedArray> IsReadInSmallTiles() {
    return {"is read in small tiles", [](const UntypedArray& array) -> Verdict {
                std::map<std::pair<std::uint32_t, std::uint64_t>, int> read_by_block;
                for (const auto& reader : array.history().readers) {
                    if (!reader) continue;
                    const auto& launch = array.launches().at(reader.launch_number - 1);
                    const std::uint64_t block = reader.thread / launch.shape.block.count();
                    // One more is allowed, since a block may look at the value just before its
                    // tile.
                    if (++read_by_block[{reader.launch_number, block}] <= largest_tile + 1)
                        continue;
                    return Failure{"Block " + show(block) + " of " + launch.kernel +
                                       " reads more than " + show(largest_tile) +
                                       " of the values, which is the limit for one block.",
                                   {array.place_of(reader)}};
                }
                return std::nullopt;
            }};
}

/// Says what sums[i] should be, and what the answer's sum lacks or has in excess.
std::string explain_sum(const std::vector<float>& expected, std::size_t i, float actual) {
    if (i == 0) return "nothing comes before values[0]";
    std::string reason = "that is the sum of values[0] to values[" + show(i - 1) + "]";
    const auto lost = static_cast<std::size_t>(std::ranges::find(expected, expected[i] - actual) -
                                               expected.begin());
    if (lost == 0 || lost > i) return reason;
    return reason + ".\nIt lacks exactly the sum of the first " + show(lost) + " values";
}

Run require_scan(const std::vector<float>& numbers, const Scenario& scenario = {},
                 std::optional<Tolerance> tolerance = {}) {
    const int n = static_cast<int>(numbers.size());
    std::vector<float> expected(n);
    double sum = 0;
    for (int i = 0; i < n; ++i) {
        expected[i] = static_cast<float>(sum);
        sum += numbers[i];
    }
    DeviceArray values("values", numbers);
    DeviceArray<float> sums("sums", Unset{n});
    DeviceArray<float> scratch("scratch", Unset{n + 1024});
    Run run = exclusive_scan.with(scenario)(values, n, sums, scratch);

    const auto reason = [&](std::size_t i) { return explain_sum(expected, i, sums[i]); };
    REQUIRE_THAT(run, HasNo(Kind::barrier_divergence));
    REQUIRE_THAT(run, LeavesNoError());
    if (tolerance) {
        REQUIRE_THAT(sums, Holds(expected).within(*tolerance).given(reason));
    } else {
        REQUIRE_THAT(sums, Holds(expected).given(reason));
    }
    REQUIRE_THAT(run, LaunchesNoLibrary("Scan"));
    REQUIRE_THAT(run, LeavesTheWorkToTheGpu());
    if (n > 2) REQUIRE_THAT(sums, HasAKernelsResultAt(n - 1));
    REQUIRE_THAT(values, IsReadInSmallTiles());
    REQUIRE_THAT(run, TakesAtMostSteps(200));
    REQUIRE_THAT(run, HasNo(Kind::leak));
    return run;
}

/// From 0.25 to 2. A float holds the sum of a million of them exactly, in any order.
std::vector<float> quarters(int n) {
    return each(random_values<float>(n, 1, 8), [](float value) { return value / 4; });
}

}  // namespace

TEST_CASE("each element of a short array gets the sum of those before it", "[points=2]") {
    for (const int n : {100, 0, 1, 2, 33, 128}) require_scan(quarters(n));
    INFO(after_easy_values);
    require_scan(random_fractions(100, -100'000, 100'000), {}, Tolerance{.absolute = 2});
}

TEST_CASE("each block's sums include all the blocks before it", "[points=3]") {
    for (const int n : {3000, 257, 896, 897, 1024, 1025, 2048}) require_scan(quarters(n));
    INFO(after_small_sizes);
    require_scan(quarters(large_size));
}

TEST_CASE("it works when the blocks' totals do not fit in one block", "[points=2]") {
    require_scan(quarters(1100));
    INFO(
        "A shorter array came out right. This one has more totals than one block can scan. Is "
        "there a level for those, and does each level keep its totals in a place of its own?");
    // The optimised build is several times as quick to simulate.
    require_scan(quarters(largest_tile * largest_tile + 3000),
                 {.counts_traffic = true, .work_allowance = 2});
}

TEST_CASE("the scan is work-efficient", "[points=3][speed]") {
    require_scan(quarters(100));
    constexpr int n = 16'384;
    const Run run = require_scan(quarters(n), {.counts_costs = true});
    for (const Count additions : {Count::float_flops, Count::double_flops}) {
        REQUIRE_THAT(run, StaysWithin(additions, 6 * n,
                                      "That is 6 additions for each of the 16384 values. A loop on "
                                      "the host needs only one."));
    }
}
