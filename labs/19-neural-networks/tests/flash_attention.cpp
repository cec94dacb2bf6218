#include "attending.hpp"

using namespace labkit;

namespace {

const Function<void(const float*, const float*, const float*, float*, int, int, int)>
    flash_attention("flash_attention");

Run require_attended_in_tiles(const AttentionCase& inputs, bool counts_traffic = false) {
    return require_attention(inputs, [&](auto&... arrays) {
        return flash_attention.with({.counts_traffic = counts_traffic})(arrays..., inputs.queries,
                                                                        inputs.keys, inputs.heads);
    });
}

}  // namespace

TEST_CASE("whole tiles of queries and keys give the results of attention", "[points=3]") {
    require_attended_in_tiles({64, 64, 1, 32});
    require_attended_in_tiles({64, 64, 2, 32});
}

TEST_CASE("the last tiles may be partial, and there may be fewer queries", "[points=2]") {
    require_attended_in_tiles({5, 5, 3, 32});
    require_attended_in_tiles({1, 1, 1, 32});
    require_attended_in_tiles({1, 37, 2, 32});
    require_attended_in_tiles({70, 83, 1, 32});
    INFO(after_small_sizes);
    // Only the optimised build is sure to stay within the limit on work.
    require_attended_in_tiles({260, 261, 1, 32}, true);
    require_attended_in_tiles({2, 4200, 1, 32}, true);
}

TEST_CASE("the maximum may jump between tiles, or stay far below 0", "[points=1]") {
    require_attended_in_tiles(with_steep_scores({16, 80, 1, 32}));
    require_attended_in_tiles(with_scores_near(-200, {4, 20, 1, 32}));
}

TEST_CASE("no score is stored, and queries share the keys and values", "[points=4][speed]") {
    constexpr int queries = 64;
    constexpr int keys = 512;
    const Run run = require_attended_in_tiles({queries, keys, 1, 32}, true);
    constexpr int floats_of_q = queries * 32;
    REQUIRE_THAT(run, StaysWithin(Counter::global_store_sectors, floats_of_q,
                                  "out has " + show(floats_of_q) +
                                      " floats, and each may cost a sector. Nothing else needs to "
                                      "be written."));
    constexpr int groups = queries / 16;
    constexpr int sectors_of_k_and_v = 2 * keys * 32 / 8;
    REQUIRE_THAT(
        run, StaysWithin(Counter::global_load_sectors, floats_of_q + groups * sectors_of_k_and_v,
                         "k and v fill " + show(sectors_of_k_and_v) + " sectors, which " +
                             show(groups) + " groups of 16 queries may each read once.\nq has " +
                             show(floats_of_q) + " floats, and each may cost a sector."));
}
