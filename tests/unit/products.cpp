#include "labkit/matchers/products.hpp"

#include <catch2/catch_test_macros.hpp>

TEST_CASE("the expected product is row-major, for sizes that all differ") {
    const auto product = labkit::product_of({1, 2, 3, 4, 5, 6}, {1, 0, 10, 2, 0, 1, 100, -1}, 2);
    CHECK(product.columns == 4);
    CHECK(product.values == std::vector<float>{1, 2, 210, 0, 3, 4, 430, 2, 5, 6, 650, 4});
}

TEST_CASE("a product's tolerance allows float sums that cancel, but no missing term") {
    const std::vector<float> terms{1000.1F, 0.3F, -1000.1F};
    const auto product = labkit::product_of(terms, {1, 1, 1}, 3);
    const float in_order = terms[0] + terms[1] + terms[2];
    REQUIRE(product.values == std::vector{0.3F});
    REQUIRE(in_order != 0.3F);
    CHECK(product.rounding.accepts(in_order, 0.3F));
    CHECK_FALSE(product.rounding.accepts(terms[0] + terms[2], 0.3F));
}
