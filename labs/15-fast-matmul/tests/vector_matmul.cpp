#include "multiplying.hpp"

using namespace labkit;

TEST_CASE("matrices of whole tiles are multiplied") {
    require_whole_tiles_multiplied();
}

TEST_CASE("tiles can hang over the edges") {
    require_ragged_tiles_multiplied();
}

TEST_CASE("k and n need not be multiples of 4") {
    require_odd_sizes_multiplied();
}

TEST_CASE("global memory is read four floats at a time", "[points=4][speed]") {
    constexpr int floats = 2 * counted_multiply_adds / 64;
    REQUIRE_THAT(require_product(counted_sizes, {.counts_traffic = true}),
                 StaysWithin(Counter::global_load_requests, floats / 128,
                             "Even blocks that compute only 64 by 64 elements of c fetch just " +
                                 show(floats) + " floats, and one request can fetch 128."));
}

TEST_CASE("shared memory is read four floats at a time", "[points=4][speed]") {
    const Run run = require_counted_product();
    require_few_shared_passes(run, 11, 64);
    require_few_global_bytes(run, 64);
}
