#include "filtering.hpp"

using namespace labkit;

namespace {

const Function<void(const float*, float*, float*, int, int)> blur("blur");

std::vector<float> gaussian_9x9() {
    constexpr std::array<float, 9> binomial{1, 8, 28, 56, 70, 56, 28, 8, 1};
    std::vector<float> weights;
    for (const float row : binomial) {
        for (const float column : binomial) weights.push_back(row * column / 65536);
    }
    return weights;
}

Run require_blurred(std::vector<float> pixels, int width, Scenario scenario = {}) {
    const Filtering task{std::move(pixels), width, gaussian_9x9()};
    DeviceArray in("in", task.pixels);
    DeviceArray<float> out("out", Unset{width * task.height()});
    DeviceArray<float> scratch("scratch", Unset{width * task.height()});
    for (UntypedArray* image : std::array<UntypedArray*, 3>{&in, &out, &scratch})
        image->set_row_length(width);
    Run run = blur.with(std::move(scenario))(in, out, scratch, width, task.height());
    require_filtered(task, out);
    REQUIRE_THAT(in, Holds(task.pixels).given(because("the input must stay as it was")));
    return run;
}

Run require_blurred(int width, int height, Scenario scenario = {}) {
    return require_blurred(random_values<float>(width * height, 0, 255), width,
                           std::move(scenario));
}

}  // namespace

TEST_CASE("an image of any size is still blurred") {
    require_blurred(40, 24);
    require_blurred(5, 67);
    require_blurred(64, 3);
    require_blurred(1, 1);
    {
        INFO(after_easy_values);
        require_blurred(random_fractions(19 * 13, -1, 1), 19);
    }
    INFO(after_small_sizes);
    require_blurred(301, 230, {.counts_traffic = true});
}

// Under a rubric, this leaves part marks for an answer that is wrong only at an edge.
TEST_CASE("an image that fills whole blocks is blurred") {
    require_blurred(64, 32);
}

TEST_CASE("a pixel takes two short sums, and both passes are coalesced", "[points=6][speed]") {
    constexpr auto pixels = std::uint64_t{128} * 64;
    const Run run = require_blurred(128, 64, {.counts_costs = true});
    for (const Count flops : {Count::float_flops, Count::double_flops}) {
        REQUIRE_THAT(run,
                     StaysWithin(flops, 72.0 * pixels,
                                 "Two passes take 9 multiplications and 9 additions each. That is "
                                 "36 for each of the 128 × 64 pixels, and twice that is allowed."));
    }
    REQUIRE_THAT(run, StaysWithin(Counter::global_load_sectors, 4 * pixels,
                                  "A warp needs 18 requests of 4 or 5 sectors for its 32 pixels. "
                                  "The budget is 4 sectors for each pixel."));
    REQUIRE_THAT(run, StaysWithin(Counter::global_store_sectors, pixels / 2,
                                  "Two images of 128 × 64 pixels fill 2048 sectors, and twice that "
                                  "is allowed."));
}
