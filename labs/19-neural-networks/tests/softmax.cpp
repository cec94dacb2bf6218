#include "softmaxes.hpp"

using namespace labkit;

TEST_CASE("rows of any length become probabilities", "[points=3]") {
    require_softmax_of_any_length();
    INFO(after_small_sizes);
    require_softmax(2, 8192);
    require_softmax(41, 1700);
}

TEST_CASE("large values do not overflow", "[points=2]") {
    require_softmax_of_large_values();
}

TEST_CASE("values may all be far below 0, and some may be -INFINITY", "[points=1]") {
    require_softmax_of_negative_values();
}

TEST_CASE("loads and stores are coalesced", "[points=1][speed]") {
    const Run run = require_softmax(2, 4096, true);
    REQUIRE_THAT(run, TakesPasses(Counter::global_load_sectors, 4, 2 * 4096,
                                  "You may read in three passes, and have one more to spare."));
    REQUIRE_THAT(run, TakesPasses(Counter::global_store_sectors, 3, 2 * 4096,
                                  "You may write in two passes, and have one more to spare."));
}

TEST_CASE("the launch is valid for very many rows") {
    const Function<void(const float*, float*, int, int)> softmax("softmax", launch_only);
    DeviceArray in("in", random_fractions(many_rows, -4, 4));
    DeviceArray<float> out("out", Unset{many_rows});
    REQUIRE_THAT(softmax(in, out, many_rows, 1), MakesNoMistakes());
}
