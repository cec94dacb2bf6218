#include "multiplying.hpp"

using namespace labkit;

TEST_CASE("matrices of whole tiles are multiplied") {
    require_whole_tiles_multiplied();
}

TEST_CASE("tiles can hang over the edges") {
    require_ragged_tiles_multiplied();
    require_odd_sizes_multiplied();
}

TEST_CASE("values of both a and b are reused from registers, with no bank conflicts",
          "[points=8][speed]") {
    const Run run = require_counted_product();
    REQUIRE_THAT(run, StaysWithin(Count::conflict_passes, 0,
                                  "Lanes of a warp want different words of one bank, so the "
                                  "request is repeated. Look at both tiles: which rows of a's, and "
                                  "which columns of b's, do the lanes of one warp reach at once?"));
    require_few_shared_passes(run, 20, 64);
    require_few_global_bytes(run, 64);
}
