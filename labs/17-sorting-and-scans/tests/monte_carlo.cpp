#include <cmath>
#include <labkit/labkit.hpp>
#include <numbers>
#include <numeric>
#include <span>

using namespace labkit;

namespace {

const Function<void(unsigned long long, int, int, int, int, int*)> play("play");
const Function<void(int, unsigned long long*)> locate_starts("locate_starts");

using Scores = std::span<const int>;

constexpr int players = 1000;
constexpr int darts_in_a_round = 8;

/// Plays a game, and requires a possible score from each player in each round.
std::vector<int> require_scores(unsigned long long seed, int n, int threads, int darts,
                                int rounds = 1) {
    DeviceArray<int> hits("hits", Unset{n * rounds});
    play(seed, n, threads, darts, rounds, hits);
    std::vector<int> scores = hits.values();
    const auto impossible =
        std::ranges::find_if(scores, [&](int score) { return score < 0 || score > darts; });
    if (impossible != scores.end())
        REQUIRE_THAT(hits, HasAt(impossible - scores.begin(), false, "from 0 to " + show(darts)));
    REQUIRE_THAT(hits, IsWrittenInParallel());
    return scores;
}

/// A right answer is this far from pi / 4 less than once in a billion games.
void require_near_pi(Scores scores, int darts) {
    constexpr double chance = std::numbers::pi / 4;
    const auto thrown = static_cast<double>(scores.size()) * darts;
    const int inside = std::reduce(scores.begin(), scores.end());
    const double slack = 6.2 * std::sqrt(thrown * chance * (1 - chance));
    INFO(inside << " of " << thrown << " darts hit, which would make pi " << 4 * inside / thrown
                << ".\nFair and independent darts give " << std::lround(thrown * chance - slack)
                << " to " << std::lround(thrown * chance + slack) << " hits.");
    REQUIRE(std::abs(inside - thrown * chance) <= slack);
}

/// Whether one list of scores follows another, from its start. For 500 independent pairs, the
/// correlation is about 0.045, so 0.3 does not happen by chance.
bool are_related(Scores first, Scores second) {
    constexpr double mean = darts_in_a_round * std::numbers::pi / 4;
    double both = 0;
    double firsts = 0;
    double seconds = 0;
    for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
        both += (first[i] - mean) * (second[i] - mean);
        firsts += (first[i] - mean) * (first[i] - mean);
        seconds += (second[i] - mean) * (second[i] - mean);
    }
    return std::abs(both) > 0.3 * std::sqrt(firsts * seconds);
}

/// The least distance, from `least` up, at which `second` repeats `first`; -1 if there is none.
int distance_of_echo(Scores first, Scores second, int least) {
    for (int distance = least; distance <= players / 2; ++distance) {
        if (are_related(first, second.subspan(distance))) return distance;
    }
    return -1;
}

std::vector<int> ordinary_game(unsigned long long seed, int rounds = 1) {
    auto scores = require_scores(seed, players, 128, darts_in_a_round, rounds);
    if (std::ranges::count(Scores(scores).first(players), scores[0]) == players) {
        FAIL("All " << players << " players scored " << scores[0] << " of " << darts_in_a_round
                    << ", so they seem to throw the same darts.\nThe estimate is then no better "
                       "than one player's.");
    }
    return scores;
}

/// No short game shows that one player starts where another will later arrive.
void require_starts_far_apart() {
    constexpr std::size_t n = 64;
    DeviceArray<unsigned long long> places("places", Unset{3 * n});
    locate_starts(n, places);
    const auto found = places.values();
    for (std::size_t one = 0; one < n; ++one) {
        for (std::size_t other = 0; other < n; ++other) {
            if (one == other ||
                !std::equal(&found[3 * one], &found[3 * one + 2], &found[3 * other]))
                continue;
            // A dart takes two numbers, which is half of a group.
            const auto groups = found[3 * other + 2] - found[3 * one + 2];
            if (groups >= 500'000'000) continue;
            FAIL("After about " << 2 * groups << " darts, player " << one
                                << " reaches the numbers that player " << other
                                << " starts with, and repeats its darts.\nTheir states are in the "
                                   "same subsequence, at different offsets.");
        }
    }
}

}  // namespace

TEST_CASE("each player throws darts of its own, and they estimate pi", "[points=2]") {
    const auto scores = ordinary_game(2024);
    if (const int distance = distance_of_echo(scores, scores, 1); distance != -1) {
        FAIL("The score of player i + "
             << distance
             << " follows that of player i, far more closely than chance allows.\nThey share "
                "random numbers, and a dart that is thrown twice adds nothing to the estimate.");
    }
    require_starts_far_apart();
    require_near_pi(require_scores(5, 257, 64, 100), 100);
    require_scores(6, 33, 32, 0);
    INFO(after_small_sizes);
    require_near_pi(require_scores(7, large_size, 256, 1), 1);
}

TEST_CASE("each round throws new darts", "[points=2]") {
    const auto scores = ordinary_game(11, 3);
    const auto round = [&](std::size_t number) {
        return Scores(scores).subspan(number * players, players);
    };
    for (const int later : {1, 2}) {
        INFO("The scores of round " << later + 1 << " follow those of round " << later
                                    << ", so the players threw the same darts again.\nA generator "
                                       "gives new numbers only if its state has moved on.");
        REQUIRE(!are_related(round(later - 1), round(later)));
    }
    require_near_pi(scores, darts_in_a_round);
}

TEST_CASE("the same seed repeats a game, and another seed gives a new one", "[points=1]") {
    constexpr unsigned long long seed = 42;
    const auto scores = ordinary_game(seed);
    {
        INFO(
            "Two games with the seed 42 gave different scores, so an experiment cannot be "
            "repeated.");
        REQUIRE(ordinary_game(seed) == scores);
    }
    for (const unsigned long long other : {seed + 1, seed + (1ULL << 32)}) {
        const int distance = distance_of_echo(ordinary_game(other), scores, 0);
        INFO("With the seed "
             << other << ", player i scores as player i"
             << (distance == 0 ? "" : " + " + show(distance))
             << " did with the seed 42.\nSo a second game would repeat the darts of the first.");
        REQUIRE(distance == -1);
    }
}
