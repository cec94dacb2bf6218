#include <climits>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<int*, int> brighten("brighten");
const Scenario largest{.story = "built with TILE = 32", .build = "largest"};

void require_brightened(const Scenario& scenario, int tile, int across, int down) {
    const auto pixels = full_range(across * tile * down * tile, INT_MIN, INT_MAX - 10);
    DeviceArray image("image", pixels);
    brighten.with(scenario).launch({{across, down}, {tile, tile}}, image, across * tile);
    REQUIRE_THAT(image, Holds(each(pixels, [](int pixel) { return pixel + 10; })));
    REQUIRE_THAT(image, IsWrittenInParallel());
}

}  // namespace

TEST_CASE("tiles of 16 x 16 and of 32 x 32 work") {
    require_brightened({}, 16, 3, 2);
    require_brightened(largest, 32, 2, 3);
    INFO(after_small_sizes);
    require_brightened({}, 16, 13, 20);
}

TEST_CASE("a tile of 33 x 33 is refused by the compiler", "[points=2]") {
    const Build build = build_named("too_large");
    {
        INFO(
            "Your file compiles with TILE = 33, although no block can have 1089 threads.\n"
            "The mistake would show only at run time, as a kernel that never starts.");
        REQUIRE(build.library.empty());
    }
    INFO("With TILE = 33, the compiler's complaint is not a failed static_assert:\n"
         << build.error.message);
    REQUIRE(build.error.message.find("static assertion") != std::string::npos);
}

TEST_CASE("a block of the wrong shape fails an assert", "[points=2]") {
    const auto kernel =
        brighten.with({.story = "built with TILE = 16", .expected = {Kind::assert_failed}});
    for (const auto& [x, y] :
         {std::pair(8, 16), {16, 8}, {32, 8}, {16, 32}, {32, 16}, {8, 8}, {32, 32}}) {
        DeviceArray image("image", distinct_ints(32 * 32));
        REQUIRE_THAT(kernel.launch({1, {x, y}}, image, 32), FailsAnAssert());
    }
    Scenario too_small = largest;
    too_small.expected = {Kind::assert_failed};
    DeviceArray image("image", distinct_ints(32 * 32));
    REQUIRE_THAT(brighten.with(too_small).launch({1, {16, 16}}, image, 32), FailsAnAssert());
}
