#include "transposing.hpp"

using namespace labkit;

TEST_CASE("matrices of any size are still transposed") {
    require_whole_tiles_transposed();
    require_partial_tiles_transposed();
}

// Under a rubric, this leaves part marks for an answer that is wrong only at an edge.
TEST_CASE("matrices of whole tiles are still transposed") {
    require_whole_tiles_transposed();
}

TEST_CASE("global loads and stores still use whole sectors", "[speed]") {
    const Run run = counted_transpose();
    REQUIRE_THAT(run, MovesEachSectorOnce(Counter::global_load_sectors));
    REQUIRE_THAT(run, MovesEachSectorOnce(Counter::global_store_sectors));
}

TEST_CASE("the tile is written and read with no bank conflict", "[points=4][speed]") {
    const Run run = counted_transpose();
    const std::string why = "There are 32 banks, so each of a warp's 32 lanes can have its own.";
    REQUIRE_THAT(run, StaysWithin(Counter::shared_load_conflicts, 0, why));
    REQUIRE_THAT(run, StaysWithin(Counter::shared_store_conflicts, 0, why));
}
