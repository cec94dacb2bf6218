#include <climits>
#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, int> inspect("inspect");

void require_only(int chosen, const std::vector<int>& values, int threads) {
    const int n = static_cast<int>(values.size());
    DeviceArray data("data", values);
    std::vector<std::string> lines;
    if (chosen >= 0 && chosen < n) {
        lines.push_back("block " + show(chosen / threads) + ", thread " + show(chosen % threads) +
                        ": data[" + show(chosen) + "] = " + show(values[chosen]));
    }
    const Run run = inspect.launch({blocks_for(n, threads), threads}, data, n, chosen);
    REQUIRE_THAT(run, PrintsInAnyOrder(lines));
    for (const auto& print : run.trace.prints) {
        INFO("The line came from " << run.trace.launches.front().shape.thread_name(print.thread)
                                   << ", and not from the thread that it names.");
        REQUIRE(static_cast<int>(print.thread) == chosen);
    }
}

}  // namespace

TEST_CASE("only the chosen element of the first block is printed", "[points=1]") {
    require_only(5, distinct_ints(1000), 256);
    require_only(0, distinct_ints(100), 32);
}

TEST_CASE("the chosen element can be in any block", "[points=2]") {
    require_only(300, distinct_ints(1000), 256);
    require_only(999, distinct_ints(1000), 256);
    const int chosen = random_int(33, 256);
    require_only(chosen, distinct_ints(257), 33);
    {
        INFO(after_easy_values);
        require_only(2, {0, 0, INT_MIN}, 2);
        require_only(2, {0, 0, INT_MAX}, 2);
        require_only(2, {1, 1, 0}, 2);
    }
    INFO(after_small_sizes);
    require_only(large_size - 2, full_range(large_size), 1024);
}

TEST_CASE("nothing is printed for an element that does not exist", "[points=1]") {
    for (const int chosen : {1000, 1023, 5000, -1}) require_only(chosen, distinct_ints(1000), 256);
    for (const int chosen : {7, 65'536, INT_MAX, INT_MIN})
        require_only(chosen, distinct_ints(7), 32);
    require_only(0, {}, 32);
}
