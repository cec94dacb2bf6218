#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<int*, int*, int*, int> map_warps("map_warps");

void require_mapped(int blocks_across, int blocks_down, int block_width, int block_height) {
    const int width = blocks_across * block_width;
    const int n = width * blocks_down * block_height;
    const int threads = block_width * block_height;
    DeviceArray<int> lanes("lanes", Unset{n});
    DeviceArray<int> warps("warps", Unset{n});
    DeviceArray<int> warp_counts("warp_counts", Unset{n});
    map_warps.launch({{blocks_across, blocks_down}, {block_width, block_height}}, lanes, warps,
                     warp_counts, width);

    std::vector<int> places(n);
    for (int pixel = 0; pixel < n; ++pixel)
        places[pixel] = pixel / width % block_height * block_width + pixel % width % block_width;
    const auto its_place = [&](std::size_t pixel) {
        return "its thread is number " + show(places[pixel]) + " in its block";
    };
    REQUIRE_THAT(lanes, Holds(each(places, [](int place) { return place % 32; }))
                            .given(its_place)
                            .in_rows_of(width));
    REQUIRE_THAT(warps, Holds(each(places, [](int place) { return place / 32; }))
                            .given(its_place)
                            .in_rows_of(width));
    REQUIRE_THAT(warp_counts, Holds(std::vector(n, blocks_for(threads, 32)))
                                  .given(because("each of its block's " + show(threads) +
                                                 " threads must be in a warp"))
                                  .in_rows_of(width));
    REQUIRE_THAT(lanes, IsWrittenInParallel());
}

}  // namespace

TEST_CASE("a row of 32 threads is one warp") {
    require_mapped(1, 1, 32, 1);
}

TEST_CASE("a warp runs on from one row of its block to the next", "[points=1]") {
    require_mapped(1, 1, 16, 8);
    require_mapped(1, 1, 64, 3);
}

TEST_CASE("each block is cut into warps by itself", "[points=1]") {
    require_mapped(3, 2, 8, 12);
}

TEST_CASE("threads that are left over make a last, smaller warp", "[points=1]") {
    require_mapped(2, 3, 12, 4);
    require_mapped(3, 2, 11, 3);
    require_mapped(2, 2, 1, 1);
    require_mapped(1, 2, 31, 33);
    INFO(after_small_sizes);
    require_mapped(1313, 1, 50, 2);
    require_mapped(1, 65, 1, 1024);
}
