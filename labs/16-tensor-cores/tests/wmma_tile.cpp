#include "halves.hpp"

using namespace labkit;

namespace {

const Kernel<const half*, const half*, float*, int> multiply_tiles("multiply_tiles");

constexpr int side = 16;
constexpr int tile_elements = side * side;

Run require_tiles_multiplied(int count, Inputs inputs, const Scenario& scenario = {}) {
    std::vector<float> lefts;
    std::vector<float> rights;
    std::vector<float> products;
    Tolerance rounding;
    for (int tile = 0; tile < count; ++tile) {
        const auto left = inputs(tile_elements);
        const auto right = inputs(tile_elements);
        const MatrixProduct product = product_of(left, right, side);
        for (int at = 0; at < tile_elements; ++at) {
            lefts.push_back(left[at]);
            rights.push_back(right[at % side * side + at / side]);
            products.push_back(product.values[at]);
        }
        rounding.absolute = std::max(rounding.absolute, product.rounding.absolute);
    }
    DeviceArray a("a", as_halves(lefts));
    DeviceArray b("b", as_halves(rights));
    DeviceArray<float> c("c", Unset{count * tile_elements});
    Run run = multiply_tiles.with(scenario).launch({blocks_for(count, 4), 128}, a, b, c, count);
    REQUIRE_THAT(c, Holds(products).within(rounding).in_rows_of(side).given([](std::size_t at) {
        return "that is row " + labkit::show(at / side % side) + " of a times column " +
               labkit::show(at % side) + " of b, in tile " + labkit::show(at / tile_elements);
    }));
    if (!run.counted_traffic) REQUIRE_THAT(c, IsWrittenInParallel(16));
    return run;
}

}  // namespace

TEST_CASE("one pair of tiles is multiplied") {
    require_tiles_multiplied(1, small_whole_numbers);
    INFO(after_easy_values);
    require_tiles_multiplied(1, fractions_for_halves);
}

TEST_CASE("each warp multiplies its own pair, and spare warps do nothing") {
    require_tiles_multiplied(4, small_whole_numbers);
    require_tiles_multiplied(10, small_whole_numbers);
    INFO(after_small_sizes);
    require_tiles_multiplied(261, small_whole_numbers, {.counts_traffic = true});
}

TEST_CASE("tensor cores do the multiplying", "[points=5][speed]") {
    REQUIRE_THAT(require_tiles_multiplied(6, small_whole_numbers, {.counts_costs = true}),
                 MultipliesOnTensorCores(6 * side * tile_elements));
}
