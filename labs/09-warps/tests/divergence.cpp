#include <climits>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const unsigned*, unsigned*, int, const unsigned*, int> scramble("scramble");

Run require_scrambled(int n, int threads, int rounds, const Scenario& scenario = {}) {
    const auto numbers = full_range<unsigned>(n);
    // An even key would shift earlier mistakes out of the result.
    const auto secrets = each(random_values<unsigned>(rounds, INT_MIN, INT_MAX),
                              [](unsigned key) { return key | 1; });
    std::vector<unsigned> expected = numbers;
    for (int i = 0; i < n; ++i) {
        unsigned& value = expected[i];
        for (const unsigned key : secrets)
            value = i % 2 == 0 ? value * 31 + key : (value >> 3) ^ (value * key);
    }
    DeviceArray in("in", numbers);
    DeviceArray keys("keys", secrets);
    DeviceArray<unsigned> out("out", Unset{n});
    Run run =
        scramble.with(scenario).launch({blocks_for(n, threads), threads}, in, out, n, keys, rounds);
    REQUIRE_THAT(out, Holds(expected).given([](std::size_t i) {
        return "that is in[" + show(i) + "] " + (i % 2 == 0 ? "stirred" : "shaken");
    }));
    REQUIRE_THAT(out, IsWrittenInParallel(2));
    return run;
}

void require_agreement(int blocks, int threads, int rounds) {
    // An answer that goes wrong unoptimised earns nothing for its counts.
    require_scrambled(blocks * threads - 40, threads, rounds);
    const Run run = require_scrambled(blocks * threads, threads, rounds, {.counts_traffic = true});
    REQUIRE_THAT(run, StaysWithin(Counter::divergent_branches, blocks,
                                  "That allows one for each block. A branch is divergent when the "
                                  "lanes of one warp go different ways."));
    // Running both loops and choosing afterwards has no branch, and saves nothing.
    const int warps = blocks * threads / 32;
    REQUIRE_THAT(run,
                 StaysWithin(Counter::global_load_requests, (std::uint64_t{2} + rounds) * warps,
                             "A request is one load by one warp. Each of the " + show(warps) +
                                 " warps may make " + show(rounds) +
                                 " for the keys of one loop, and 2 for its elements."));
}

}  // namespace

TEST_CASE("even elements are stirred and odd ones are shaken, for any n") {
    require_scrambled(1024, 256, 20);
    for (const int n : edge_sizes) require_scrambled(n, 64, 20);
    require_scrambled(1001, 192, 20);
    for (const int rounds : {0, 1, 7, 300}) require_scrambled(100, 128, rounds);
    INFO(after_small_sizes);
    require_scrambled(large_size, 1024, 2);
}

// Under a rubric, this leaves part marks for an answer that is wrong only at an edge.
TEST_CASE("a size that fills whole blocks gets the right values") {
    require_scrambled(512, 256, 20);
}

TEST_CASE("the lanes of each warp agree, so it runs only one loop", "[points=3][speed]") {
    require_agreement(8, 256, 20);
}

TEST_CASE("that holds for other sizes of block", "[points=1][speed]") {
    require_agreement(5, 64, 33);
    require_agreement(3, 192, 12);
    require_agreement(2, 1024, 20);
}
