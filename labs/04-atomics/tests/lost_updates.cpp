#include <climits>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, int, int*> count_matches("count_matches");

void require_counted(const std::vector<int>& numbers, int target, int threads) {
    const int n = static_cast<int>(numbers.size());
    const int matches = static_cast<int>(std::ranges::count(numbers, target));
    DeviceArray values("values", numbers);
    DeviceArray count("count", std::vector{0});
    count_matches.launch({blocks_for(n, threads), threads}, values, n, target, count);
    REQUIRE_THAT(
        count,
        Holds(std::vector{matches}).given(because("that many values equal " + show(target))));
    REQUIRE_THAT(values, IsReadInParallel());
}

}  // namespace

TEST_CASE("no match counts 0, and one match counts 1") {
    const auto numbers = distinct_ints(1000);
    require_counted(numbers, -1, 256);
    require_counted(numbers, numbers.back(), 256);
}

TEST_CASE("matches within one block all count", "[points=1]") {
    require_counted(random_values(200, 4, 6), 5, 256);
}

TEST_CASE("matches in many blocks all count", "[points=2]") {
    for (const int n : edge_sizes) require_counted(random_values(n, 4, 6), 5, 64);
    require_counted(random_values(40, 7, 8), 7, 1);
    require_counted(std::vector(1500, 0), 0, 1024);
    {
        INFO(after_easy_values);
        // Neighbours that a float cannot tell apart, and values that differ only in their high
        // bits.
        require_counted(random_values(100, INT_MAX - 2, INT_MAX), INT_MAX, 64);
        require_counted(random_values(100, INT_MIN, INT_MIN + 2), INT_MIN + 1, 64);
        require_counted(random_values(100, INT_MIN, INT_MIN + 2), INT_MIN, 64);
        require_counted({5, 5 + (1 << 16), -5, 5, 5 + INT_MIN}, 5, 64);
    }
    INFO(after_small_sizes);
    require_counted(random_values(large_size, 1, 100), 9, 1000);
}
