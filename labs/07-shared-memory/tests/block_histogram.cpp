#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const unsigned char*, int, int*> histogram("histogram");
constexpr int bin_count = 256;

Run require_binned(const std::vector<unsigned char>& data, int blocks, int threads,
                   const Scenario& scenario = {}) {
    const int n = static_cast<int>(data.size());
    std::vector<int> expected(bin_count);
    for (const unsigned char byte : data) ++expected[byte];

    DeviceArray bytes("bytes", data);
    DeviceArray bins("bins", std::vector<int>(bin_count));
    Run run = histogram.with(scenario).launch({blocks, threads}, bytes, n, bins);
    REQUIRE_THAT(bins, Holds(expected).given(
                           [](std::size_t bin) { return "that many bytes are " + show(bin); }));
    REQUIRE_THAT(run, HasNo(Kind::barrier_divergence));
    // A thread may fetch its share up to 16 bytes at a time.
    REQUIRE_THAT(bytes, IsReadInParallel(blocks_for(n, blocks * threads) + 32));
    return run;
}

std::vector<unsigned char> any_bytes(int n) {
    return random_values<unsigned char>(n, 0, 255);
}

}  // namespace

TEST_CASE("blocks with a thread for each bin count every byte") {
    require_binned(any_bytes(3000), 3, 256);
    require_binned(random_values<unsigned char>(600, 'a', 'c'), 2, 256);
}

TEST_CASE("a block may have fewer threads than bins, or more") {
    for (const int threads : {64, 1, 100, 257, 1024}) require_binned(any_bytes(1000), 2, threads);
}

TEST_CASE("any number of bytes works") {
    for (const int n : edge_sizes) require_binned(any_bytes(n), 3, 33);
    INFO(after_small_sizes);
    require_binned(any_bytes(large_size), 300, 256);
    // One block counts more than 2^16 of one byte.
    require_binned(std::vector<unsigned char>(large_size, 255), 1, 512);
}

TEST_CASE("a block makes at most one atomic in global memory for each bin", "[points=6][speed]") {
    for (const auto& [blocks, threads] :
         {std::pair(4, 256), std::pair(3, 96), std::pair(2, 1024)}) {
        REQUIRE_THAT(require_binned(any_bytes(10'000), blocks, threads, {.counts_traffic = true}),
                     StaysWithin(Counter::global_atomics, std::uint64_t{bin_count} * blocks,
                                 "Each of the " + show(blocks) +
                                     " blocks may add to each of the 256 bins once."));
    }
}
