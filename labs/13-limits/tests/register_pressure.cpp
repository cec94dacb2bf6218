#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>
#include <numeric>

using namespace labkit;

namespace {

const Kernel<const int*, int*, int, int> rate("rate");

constexpr int highest_score = 60'000'000;

Run require_rated(const std::vector<int>& table, int players, int threads, Scenario scenario = {}) {
    const int rounds = static_cast<int>(table.size()) / players;
    const int counted = std::min(rounds, 32);
    std::vector<int> expected(players);
    std::vector<int> own(rounds);
    for (int player = 0; player < players; ++player) {
        for (int round = 0; round < rounds; ++round) own[round] = table[round * players + player];
        std::ranges::sort(own, std::greater());
        expected[player] = std::accumulate(own.begin(), own.begin() + counted, 0);
    }

    DeviceArray scores("scores", table);
    scores.set_row_length(players);
    DeviceArray<int> ratings("ratings", Unset{players});
    Run run =
        rate.with(std::move(scenario))
            .launch({blocks_for(players, threads), threads}, scores, ratings, players, rounds);
    REQUIRE_THAT(ratings, Holds(expected).given(because("that is the sum of the player's " +
                                                        show(counted) + " best scores")));
    REQUIRE_THAT(ratings, IsWrittenInParallel());
    REQUIRE_THAT(run, UsesNoSharedMemory());
    return run;
}

Run counted_rating() {
    return require_rated(distinct_ints(64 * 96), 64, 64, {.counts_costs = true});
}

}  // namespace

TEST_CASE("each rating is still the sum of the 32 best scores") {
    require_rated(distinct_ints(40 * 50), 40, 32);
    require_rated(random_values(33 * 70, 0, 5), 33, 256);
    require_rated(distinct_ints(3 * 5), 3, 64);
    {
        INFO(after_easy_values);
        require_rated(full_range(7 * 37, 0, highest_score), 7, 32);
    }
    INFO(after_small_sizes);
    require_rated(random_values(2 * large_size, 0, 999), large_size, 256, {.counts_traffic = true});
}

// Under a rubric, this leaves part marks for an answer that is wrong only at an edge.
TEST_CASE("the ratings are still right for a size that fills whole blocks") {
    require_rated(distinct_ints(64 * 64), 64, 32);
}

TEST_CASE("each score is still read once", "[speed]") {
    REQUIRE_THAT(counted_rating(),
                 StaysWithin(Counter::global_load_sectors, 64 * 96 / 8,
                             "A sector holds 8 ints, so 96 rounds of 64 scores fill 768 of them."));
}

TEST_CASE("a thread needs at most 64 registers, and spills none", "[speed]") {
    REQUIRE_THAT(counted_rating(),
                 UsesAtMostRegisters(64,
                                     "With 64 registers each, 1024 threads fit a multiprocessor. "
                                     "That is enough, so there is no need to force fewer."));
}

TEST_CASE("nothing is kept in local memory", "[points=6][speed]") {
    REQUIRE_THAT(counted_rating(),
                 StaysWithin(Count::local_bytes, 0,
                             "An array is in local memory if any of its indices is not known at "
                             "compile time."));
}
