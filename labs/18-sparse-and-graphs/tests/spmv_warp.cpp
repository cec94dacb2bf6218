#include <labkit/matchers/workload.hpp>

#include "sparse_products.hpp"

using namespace labkit;

TEST_CASE("rows of any length get their product with x") {
    require_product({{32, 64, 96, 32}, 300}, 32, 128);
    require_product({{5, 1, 31, 33, 63, 65, 200}, 700}, 32, 64);
    require_product({lengths_with_empty_rows(), 30}, 32, 96);
    INFO(after_small_sizes);
    require_product({random_values(2100, 30, 35), 100'000}, 32, 256);
}

// Under a rubric, this leaves part marks for an answer that is wrong only at an edge.
TEST_CASE("rows that fill whole warps get their product with x") {
    require_product({{32, 64, 96, 32}, 300}, 32, 128);
}

TEST_CASE("the lanes of a warp share a long row", "[points=3][speed]") {
    auto lengths = random_values(50, 0, 8);
    lengths[17] = 2000;
    lengths[49] = 1234;
    REQUIRE_THAT(require_product({lengths, 7000}, 32, 128), TakesAtMostSteps(300));
}

TEST_CASE("a warp's loads are coalesced", "[points=2][speed]") {
    constexpr std::size_t rows = 16;
    REQUIRE_THAT(require_product({std::vector(rows, 256), 256, 1}, 32, 128, true),
                 StaysWithin(Counter::global_load_sectors, 128 * rows,
                             "Each of the 16 rows needs 32 sectors of values, 32 of columns and 32 "
                             "of x, and may use 32 more."));
}
