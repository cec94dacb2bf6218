#include "softmaxes.hpp"

using namespace labkit;

TEST_CASE("rows of any length still become probabilities") {
    require_softmax_of_any_length();
    INFO(after_small_sizes);
    require_softmax(2, large_size);
}

TEST_CASE("the maximum may rise with every value") {
    std::vector<float> rising = random_fractions(3000, -5, 5);
    std::ranges::sort(rising);
    require_softmax(rising, 3000);
}

TEST_CASE("very large, very negative and masked values still work") {
    require_softmax_of_large_values();
    require_softmax_of_negative_values();
}

TEST_CASE("a row that fits nowhere on the chip is read twice, and written once",
          "[points=6][speed]") {
    constexpr int columns = 80'000;
    const Run run = require_softmax(1, columns, true);
    REQUIRE_THAT(run, TakesPasses(Counter::global_load_sectors, 2.75, columns,
                                  "You may read in two passes, and have 3/4 of one to spare."));
    REQUIRE_THAT(run, TakesPasses(Counter::global_store_sectors, 1.75, columns,
                                  "You may write in one pass, and have 3/4 of one to spare."));
}
