#include "multiplying.hpp"

TEST_CASE("matrices of whole tiles are multiplied") {
    require_whole_tiles_multiplied();
}

TEST_CASE("tiles can hang over the edges") {
    require_ragged_tiles_multiplied();
    require_odd_sizes_multiplied();
}

TEST_CASE("a value from shared memory serves several multiply-adds", "[points=6][speed]") {
    const labkit::Run run = require_counted_product();
    require_few_shared_passes(run, 10, 8);
    require_few_global_bytes(run, 32);
}
