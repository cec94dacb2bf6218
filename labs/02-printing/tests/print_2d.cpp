#include <cstdint>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<std::size_t, std::size_t> print_patch("print_patch");

void require_coordinates(std::size_t left, std::size_t top) {
    std::vector<std::string> lines;
    for (std::size_t y = top; y < top + 3; ++y) {
        for (std::size_t x = left; x < left + 4; ++x)
            lines.push_back("x=" + show(x) + " y=" + show(y));
    }
    const Run run = print_patch.launch({1, {4, 3}}, left, top);
    REQUIRE_THAT(run, PrintsInAnyOrder(lines));
    REQUIRE_THAT(run, PrintsInParallel(lines.size()));
}

}  // namespace

TEST_CASE("each thread of a 4 x 3 block prints its own x and y", "[points=3]") {
    require_coordinates(random_int(10, 99), random_int(100, 999));
    require_coordinates(0, 0);
}

TEST_CASE("coordinates too large for an int print in full", "[points=1]") {
    require_coordinates(5'000'000'000 + random_int(0, 999), 7'000'000'000 + random_int(0, 999));
    require_coordinates(std::size_t{1} << 60, std::size_t{1} << 61);
    INFO("A size_t has 64 bits and no sign, so the format must have none either.");
    require_coordinates(SIZE_MAX - 4, SIZE_MAX - 1000);
}
