#include "transposing.hpp"

using namespace labkit;

TEST_CASE("matrices of whole tiles are transposed, square or not") {
    require_whole_tiles_transposed();
}

TEST_CASE("the partial tiles on the right and at the bottom are transposed") {
    require_partial_tiles_transposed();
}

TEST_CASE("each sector of the matrix is still read once", "[speed]") {
    REQUIRE_THAT(counted_transpose(), MovesEachSectorOnce(Counter::global_load_sectors));
}

TEST_CASE("each sector of the transpose is written once", "[points=6][speed]") {
    REQUIRE_THAT(counted_transpose(), MovesEachSectorOnce(Counter::global_store_sectors));
}
