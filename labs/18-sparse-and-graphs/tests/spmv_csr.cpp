#include "sparse_products.hpp"

using namespace labkit;

TEST_CASE("each row gets its product with x, up to the last row", "[points=3]") {
    require_product({random_values(64, 1, 6), 64}, 1, 64);
    require_product({random_values(300, 1, 40), 500}, 1, 128);
    require_product({{3}, 10}, 1, 32);
    INFO(after_small_sizes);
    require_product({random_values(large_size, 1, 2), 100'000}, 1, 256);
}

TEST_CASE("an empty row gives 0", "[points=1]") {
    require_product({lengths_with_empty_rows(), 30}, 1, 32);
    require_product({{0, 0, 0}, 5}, 1, 64);
}
