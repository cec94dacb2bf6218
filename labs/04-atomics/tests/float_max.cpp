#include <labkit/labkit.hpp>
#include <limits>

using namespace labkit;

namespace {

const Kernel<const float*, int, float*> find_largest("find_largest");

void require_largest(const std::vector<float>& numbers, int threads = 128,
                     const Scenario& scenario = {}) {
    const int n = static_cast<int>(numbers.size());
    const auto top = std::ranges::max_element(numbers);
    DeviceArray values("values", numbers);
    DeviceArray largest("largest", std::vector{-std::numeric_limits<float>::infinity()});
    find_largest.with(scenario).launch({blocks_for(n, threads), threads}, values, n, largest);
    REQUIRE_THAT(largest, Holds(std::vector{*top})
                              .given(because("that is values[" + show(top - numbers.begin()) +
                                             "], and no value is larger")));
    REQUIRE_THAT(values, IsReadInParallel());
}

}  // namespace

TEST_CASE("a single value is its own maximum") {
    require_largest({2.75F});
}

TEST_CASE("a thread whose swap fails tries again", "[points=2]") {
    auto numbers = distinct_floats(32, 1, 100);
    std::ranges::sort(numbers);
    require_largest(numbers);
    std::ranges::reverse(numbers);
    require_largest(numbers);
    require_largest(distinct_floats(1000, 1, 4000));
    {
        INFO(after_easy_values);
        // Floats that lie side by side, and then tiny ones.
        require_largest(random_fractions(100, 1, 1.00001), 33);
        require_largest(random_fractions(100, 1e-35, 1e-30), 33);
    }
    INFO(after_small_sizes);
    numbers = random_fractions(large_size, 1, 1000);
    numbers[large_size - 2] = 1000.5F;
    require_largest(numbers, 1024);
}

TEST_CASE("negative values work too", "[points=2]") {
    require_largest(distinct_floats(257, -4000, -1));
    require_largest(distinct_floats(1000));
    {
        INFO(after_easy_values);
        require_largest(full_range<float>(300));
        require_largest(random_fractions(100, -3e38, -1e38));
        require_largest({std::numeric_limits<float>::lowest()});
    }
    INFO("Minus zero is larger than every negative number, although its sign bit is set.");
    require_largest({-3.0F, -0.0F, -1.0F});
}

TEST_CASE("a thread that is held up does not overwrite a larger value", "[points=1]") {
    for (const Scenario& scenario : stalling_at_each_access())
        require_largest(distinct_floats(60), 1, scenario);
}
