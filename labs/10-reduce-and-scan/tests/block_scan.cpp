#include <climits>
#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, int*> scan_blocks("scan_blocks");

void require_scanned(const std::vector<int>& numbers, int threads) {
    const int n = static_cast<int>(numbers.size());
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

void require_scanned(int n, int threads) {
    require_scanned(distinct_ints(n, -2000, 9000), threads);
}

/// Three blocks of the largest values whose sums fit an int in any order: positive, negative,
/// mixed.
std::vector<int> large_values(int threads) {
    const int largest = INT_MAX / threads;
    auto numbers = full_range(3 * threads, largest / 2, largest);
    for (int i = threads; i < 3 * threads; ++i) {
        if (i < 2 * threads || i % 2 == 0) numbers[i] = -numbers[i];
    }
    return numbers;
}

}  // namespace

TEST_CASE("each element gets the sum of those before it, and threads share the work",
          "[points=3]") {
    require_scanned(512, 256);
    require_scanned(1024, 1024);
    INFO(after_easy_values);
    for (const int threads : {256, 32}) require_scanned(large_values(threads), threads);
}

TEST_CASE("the last block scans only the values that it has", "[points=1]") {
    for (const int n : edge_sizes) require_scanned(n, 128);
    INFO(after_small_sizes);
    require_scanned(random_values(large_size, -2000, 9000), 256);
}

TEST_CASE("a block of any size reaches back to its first value", "[points=1]") {
    for (const int threads : {5, 1, 2, 3, 33, 100, 513}) require_scanned(2 * threads + 1, threads);
}
