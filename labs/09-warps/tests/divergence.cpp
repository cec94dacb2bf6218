#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const unsigned*, unsigned*, int, const unsigned*, int> scramble("scramble");
constexpr int rounds = 20;

Run require_scrambled(int n, int threads, const Scenario& scenario = {}) {
    const auto numbers = random_values<unsigned>(n, 0, 1'000'000);
    const auto secrets = random_values<unsigned>(rounds, 1, 1'000'000);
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

void require_agreement(int blocks, int threads) {
    // An answer that goes wrong unoptimised earns nothing for its counts.
    require_scrambled(blocks * threads - 40, threads);
    const Run run = require_scrambled(blocks * threads, threads, {.counts_traffic = true});
    REQUIRE_THAT(run, StaysWithin(Counter::divergent_branches, blocks,
                                  "That allows one for each block. A branch is divergent when the "
                                  "lanes of one warp go different ways."));
    // Running both loops and choosing afterwards has no branch, and saves nothing.
    const int warps = blocks * threads / 32;
    REQUIRE_THAT(run, StaysWithin(Counter::global_load_requests, std::uint64_t{rounds + 2} * warps,
                                  "A request is one load by one warp. Each of the " + show(warps) +
                                      " warps may make " + show(rounds) +
                                      " for the keys of one loop, and 2 for its elements."));
}

}  // namespace

TEST_CASE("even elements are stirred and odd ones are shaken, for any n") {
    require_scrambled(1024, 256);
    for (const int n : edge_sizes) require_scrambled(n, 64);
    require_scrambled(1001, 192);
}

TEST_CASE("the lanes of each warp agree, so it runs only one loop", "[points=3]") {
    require_agreement(8, 256);
}

TEST_CASE("that holds for other sizes of block", "[points=1]") {
    require_agreement(5, 64);
    require_agreement(3, 192);
}
