#include <climits>
#include <labkit/labkit.hpp>
#include <numeric>

using namespace labkit;

namespace {

const Kernel<const int*, int*, int> window_sums("window_sums");
constexpr int radius = 8;
constexpr int threads = 256;

/// Any window of these adds up to an int.
constexpr int largest = INT_MAX / (2 * radius + 1);

Run require_summed(const std::vector<int>& values, const Scenario& scenario = {}) {
    const int n = static_cast<int>(values.size());
    const auto first = [](int i) { return std::max(i - radius, 0); };
    const auto last = [n](int i) { return std::min(i + radius, n - 1); };
    std::vector<int> expected(n);
    for (int i = 0; i < n; ++i)
        expected[i] = std::reduce(values.begin() + first(i), values.begin() + last(i) + 1);

    DeviceArray in("in", values);
    DeviceArray<int> out("out", Unset{n});
    Run run = window_sums.with(scenario).launch({blocks_for(n, threads), threads}, in, out, n);
    REQUIRE_THAT(out, Holds(expected).given([&](int i) {
        return "that is the sum of in[" + show(first(i)) + "] to in[" + show(last(i)) + "]";
    }));
    REQUIRE_THAT(run, HasNo(Kind::barrier_divergence));
    if (!scenario.counts_traffic) REQUIRE_THAT(out, IsWrittenInParallel());
    return run;
}

}  // namespace

TEST_CASE("windows reach across the edges of blocks, and stop at the ends of the array") {
    require_summed(distinct_ints(1024));
    INFO(after_easy_values);
    require_summed(full_range(512, -largest, largest));
    require_summed(std::vector(256, largest));
}

TEST_CASE("the last block may be short") {
    for (const int n : {1000, 0, 1, 7, 33, 255, 257, 260, 505}) require_summed(distinct_ints(n));
    INFO(after_small_sizes);
    require_summed(random_values(large_size, -999, 999));
}

TEST_CASE("a warp makes two load requests on average, not 17", "[points=6][speed]") {
    for (const int n : {2048, 1000}) {
        const int warps = blocks_for(n, threads) * threads / 32;
        REQUIRE_THAT(require_summed(distinct_ints(n), {.counts_traffic = true}),
                     StaysWithin(Counter::global_load_requests, std::uint64_t{2} * warps,
                                 "The launch has " + show(warps) +
                                     " warps. Each may make one request for its own elements, and "
                                     "one for the halo."));
    }
}
