#include <climits>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<int*, int> to_offsets("to_offsets");

void require_offsets(const std::vector<int>& values, int blocks, int threads) {
    const int n = static_cast<int>(values.size());
    const auto first_of = [&](std::size_t i) { return values[i - i % threads]; };
    std::vector<int> expected(n);
    for (int i = 0; i < n; ++i) expected[i] = values[i] - first_of(i);

    DeviceArray times("times", values);
    const Run run = to_offsets.launch({blocks, threads}, times, n);
    REQUIRE_THAT(run, HasNo(Kind::barrier_divergence));
    REQUIRE_THAT(times, Holds(expected).given([&](std::size_t i) {
        return "it started as " + show(values[i]) + " and its group's first was " +
               show(first_of(i));
    }));
    REQUIRE_THAT(times, IsWrittenInParallel(blocks_for(n, blocks * threads)));
}

}  // namespace

TEST_CASE("whole groups become offsets") {
    require_offsets(distinct_ints(640), 2, 64);
    require_offsets(distinct_ints(512), 3, 256);
    INFO(after_easy_values);
    require_offsets(full_range(256, 0, INT_MAX), 2, 64);
    require_offsets(full_range(256, INT_MIN, -1), 2, 64);
}

TEST_CASE("in a short last group, every thread reaches every barrier", "[points=3]") {
    require_offsets(distinct_ints(1000), 2, 64);
}

TEST_CASE("any grid works for any n", "[points=2]") {
    for (const int n : edge_sizes) require_offsets(distinct_ints(n), 3, 33);
    require_offsets(distinct_ints(300), 5, 128);
    require_offsets(distinct_ints(10), 4, 1);
    INFO(after_small_sizes);
    const auto times = random_values(large_size, 0, 40'000);
    require_offsets(times, 3, 1024);
    // Even the stride is above 2^16.
    require_offsets(times, 257, 256);
}
