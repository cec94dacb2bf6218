#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const signed char*, int, int*> histogram("histogram");

void require_binned(int n, int lowest, int highest, int blocks, int threads) {
    const auto data = random_values<signed char>(n, lowest, highest);
    std::vector<int> expected(256);
    for (const signed char byte : data) ++expected[static_cast<unsigned char>(byte)];
    DeviceArray bytes("bytes", data);
    DeviceArray bins("bins", std::vector<int>(256));
    histogram.launch({blocks, threads}, bytes, n, bins);
    REQUIRE_THAT(bins, Holds(expected).given(
                           [](std::size_t bin) { return "that many bytes are " + show(bin); }));
    // A thread may fetch 16 bytes at a time, with up to 15 left over at the end.
    REQUIRE_THAT(bytes, IsReadInParallel(16 * blocks_for(n, 16 * blocks * threads) + 15));
}

}  // namespace

TEST_CASE("letters are counted, however many threads share a bin", "[points=2]") {
    require_binned(1024, 'a', 'z', 4, 256);
    require_binned(256, 'e', 'e', 2, 128);
}

TEST_CASE("bytes from 128 to 255 go in the upper bins", "[points=1]") {
    require_binned(1024, -128, 127, 4, 256);
}

TEST_CASE("any grid counts any number of bytes", "[points=2]") {
    require_binned(1000, 0, 127, 2, 64);
    for (const int n : edge_sizes) require_binned(n, 0, 127, 3, 33);
    INFO(after_small_sizes);
    require_binned(1000, 0, 127, 257, 256);
    require_binned(large_size, 'e', 'e', 1, 128);
}
