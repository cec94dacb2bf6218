#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<unsigned char*, int, int> invert("invert");

void require_inverted(int width, int height, int block_x, int block_y) {
    const auto image = random_values<unsigned char>(width * height, 0, 255);
    DeviceArray pixels("pixels", image);
    pixels.set_row_length(width);
    invert.launch({{blocks_for(width, block_x), blocks_for(height, block_y)}, {block_x, block_y}},
                  pixels, width, height);
    const auto inverted =
        each(image, [](unsigned char pixel) -> unsigned char { return 255 - pixel; });
    REQUIRE_THAT(pixels, Holds(inverted));
    REQUIRE_THAT(pixels, IsWrittenInParallel());
}

}  // namespace

TEST_CASE("images that are wider or taller than a square are inverted", "[points=2]") {
    require_inverted(48, 16, 16, 16);
    require_inverted(16, 32, 16, 16);
}

TEST_CASE("spare threads on the right and at the bottom do nothing", "[points=2]") {
    require_inverted(37, 21, 16, 16);
    require_inverted(5, 33, 16, 16);
    require_inverted(1, 1, 16, 16);
}

TEST_CASE("blocks need not be square", "[points=1]") {
    require_inverted(70, 9, 32, 4);
    require_inverted(10, 50, 3, 20);
    INFO(after_small_sizes);
    require_inverted(large_size, 1, 256, 1);
    require_inverted(1, large_size, 1, 256);
}
