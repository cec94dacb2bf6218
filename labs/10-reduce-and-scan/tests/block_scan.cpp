#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, int*> scan_blocks("scan_blocks");

void require_scanned(int n, int threads) {
    const auto numbers = distinct_ints(n, -2000, 9000);
    std::vector<int> expected(n);
    for (int i = 0; i < n; ++i)
        expected[i] = i % threads == 0 ? 0 : expected[i - 1] + numbers[i - 1];
    DeviceArray values("values", numbers);
    DeviceArray<int> before("before", Unset{n});
    const Run run = scan_blocks.launch({blocks_for(n, threads), threads}, values, n, before);

    REQUIRE_THAT(run, HasNo(Kind::barrier_divergence));
    REQUIRE_THAT(before, Holds(expected).given([&](std::size_t i) {
        const std::size_t first = i - i % threads;
        if (i == first) return "nothing in its block comes before values[" + show(i) + "]";
        return "that is the sum of values[" + show(first) + "] to values[" + show(i - 1) + "]";
    }));
    REQUIRE_THAT(run, TakesAtMostSteps(200));
}

}  // namespace

TEST_CASE("each element gets the sum of those before it, and threads share the work",
          "[points=3]") {
    require_scanned(512, 256);
    require_scanned(1024, 1024);
}

TEST_CASE("the last block scans only the values that it has", "[points=1]") {
    for (const int n : edge_sizes) require_scanned(n, 128);
}

TEST_CASE("a block of any size reaches back to its first value", "[points=1]") {
    for (const int threads : {5, 1, 2, 3, 33, 100, 513}) require_scanned(2 * threads + 1, threads);
}
