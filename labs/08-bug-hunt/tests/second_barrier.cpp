#include <climits>
#include <labkit/labkit.hpp>
#include <labkit/matchers/shared_memory.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, int*> rank_scores("rank_scores");
constexpr int tile = 64;

void require_ranked(const std::vector<int>& values) {
    const int n = static_cast<int>(values.size());
    const auto expected = each(values, [&](int mine) {
        return static_cast<int>(
            std::ranges::count_if(values, [mine](int other) { return other > mine; }));
    });

    DeviceArray scores("scores", values);
    DeviceArray<int> ranks("ranks", Unset{n});
    const Run run = rank_scores.launch({blocks_for(n, tile), tile}, scores, n, ranks);
    REQUIRE_THAT(ranks, Holds(expected).given([&](std::size_t i) {
        return "that many scores beat " + show(values[i]);
    }));
    REQUIRE_THAT(ranks, IsWrittenInParallel());
    REQUIRE_THAT(run, HasNo(Kind::barrier_divergence));
    REQUIRE_THAT(run, UsesSharedMemory(values.size() * (values.size() / 4),
                                       "The threads must compare with the scores in the tile."));
    REQUIRE_THAT(scores, IsReadInParallel(std::size_t{4} * blocks_for(n, tile)));
}

/// Some scores tie, and some are negative, so that a tile padded with zeros is noticed.
void require_ranked(int n) {
    require_ranked(random_values(n, -2 * n, 2 * n));
}

}  // namespace

TEST_CASE("scores that fit in one tile are ranked") {
    for (const int n : {64, 0, 1, 33}) require_ranked(n);
}

TEST_CASE("a tile that is used again gives the right ranks, in any order of threads",
          "[points=4]") {
    for (const int n : {200, 65, 128}) require_ranked(n);
    {
        INFO(after_easy_values);
        require_ranked(full_range(100));
        require_ranked(full_range(100, INT_MAX - 200, INT_MAX));
    }
    INFO(after_small_sizes);
    // The work grows as n * n, so this stays far below large_size.
    require_ranked(1100);
}
