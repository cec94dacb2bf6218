#include <cstdio>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const float*, int> print_readings("print_readings");

void require_readings(const std::vector<float>& values, int blocks, int threads) {
    const int n = static_cast<int>(values.size());
    std::vector<std::string> lines;
    for (int i = 0; i < n; ++i) {
        std::array<char, 80> line{};
        std::snprintf(line.data(), line.size(), "reading %d is %.2f", i, values[i]);
        lines.emplace_back(line.data());
    }
    DeviceArray readings("readings", values);
    const Run run = print_readings.launch({blocks, threads}, readings, n);
    REQUIRE_THAT(run, PrintsInAnyOrder(lines));
    REQUIRE_THAT(run, PrintsInParallel(n));
}

void require_readings(int n) {
    require_readings(distinct_floats(n, -100, 100), blocks_for(n, 64), 64);
}

}  // namespace

TEST_CASE("the lines of neighbouring threads stay whole", "[points=3]") {
    require_readings(4);
}

TEST_CASE("any number of readings is printed", "[points=1]") {
    for (const int n : {0, 1, 33, 257}) require_readings(n);
    {
        INFO(after_easy_values);
        require_readings(random_fractions(40, -10, 10), 4, 10);
        require_readings(full_range<float>(40), 1, 1024);
    }
    INFO(after_small_sizes);
    require_readings(distinct_floats(5), blocks_for(large_size, 1024), 1024);
}
