#include <cstdio>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const float*, int> print_readings("print_readings");

void require_readings(int n) {
    const auto values = distinct_floats(n, -100, 100);
    std::vector<std::string> lines;
    for (int i = 0; i < n; ++i) {
        std::array<char, 64> line{};
        std::snprintf(line.data(), line.size(), "reading %d is %.2f", i, values[i]);
        lines.emplace_back(line.data());
    }
    DeviceArray readings("readings", values);
    const Run run = print_readings.launch({blocks_for(n, 64), 64}, readings, n);
    REQUIRE_THAT(run, PrintsInAnyOrder(lines));
    REQUIRE_THAT(run, PrintsInParallel(n));
}

}  // namespace

TEST_CASE("the lines of neighbouring threads stay whole", "[points=3]") {
    require_readings(4);
}

TEST_CASE("any number of readings is printed", "[points=1]") {
    for (const int n : {0, 1, 33, 257}) require_readings(n);
}
