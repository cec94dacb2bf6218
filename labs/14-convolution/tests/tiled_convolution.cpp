#include <labkit/matchers/shared_memory.hpp>

#include "filtering.hpp"

using namespace labkit;

namespace {

const Function<void(const float*, float*, int, int, const float*)> convolve_7x7("convolve_7x7");

Run require_tiled(const Filtering& task, bool counts_traffic = false) {
    DeviceArray in("in", task.pixels);
    in.set_row_length(task.width);
    DeviceArray filter("filter", task.weights);
    filter.set_row_length(7);
    DeviceArray<float> out("out", Unset{task.width * task.height()});
    out.set_row_length(task.width);
    Run run = convolve_7x7.with({.counts_traffic = counts_traffic})(in, out, task.width,
                                                                    task.height(), filter);
    require_filtered(task, out);
    return run;
}

}  // namespace

TEST_CASE("an image of several tiles is filtered, with no seams between them", "[points=2]") {
    require_tiled(easy_filtering(64, 64, 3));
    require_second_filter_used();
}

TEST_CASE("the tiles on the right and at the bottom can be partial", "[points=2]") {
    require_tiled(easy_filtering(71, 37, 3));
    require_tiled(easy_filtering(5, 67, 3));
    require_tiled(easy_filtering(1, 1, 3));
    {
        INFO(after_easy_values);
        require_tiled(filtering_of_fractions(33, 9, 3));
    }
    INFO(after_small_sizes);
    require_tiled(easy_filtering(301, 230, 3), true);
}

TEST_CASE("a block fetches its pixels once, into shared memory", "[points=4][speed]") {
    constexpr int pixels = 128 * 64;
    const Run run = require_tiled(easy_filtering(128, 64, 3), true);
    REQUIRE_THAT(run, StaysWithin(Counter::global_load_sectors, pixels,
                                  "That is one sector for each of the 128 × 64 pixels. A tile of "
                                  "16 by 16, with its halo, needs less than half of that."));
    REQUIRE_THAT(run,
                 StaysWithin(Counter::global_store_sectors, pixels / 4,
                             "The 128 × 64 pixels fill 1024 sectors, and twice that is allowed."));
    REQUIRE_THAT(
        require_tiled(easy_filtering(32, 16, 3)),
        UsesSharedMemory(std::uint64_t{32} * 16, "The block's pixels are to go through a tile."));
}
