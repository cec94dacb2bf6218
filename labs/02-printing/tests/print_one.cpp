#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Kernel<const int*, int, int> inspect("inspect");

void require_only(int chosen, int n, int threads) {
    const auto values = distinct_ints(n);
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
    require_only(5, 1000, 256);
    require_only(0, 100, 32);
}

TEST_CASE("the chosen element can be in any block", "[points=2]") {
    require_only(300, 1000, 256);
    require_only(999, 1000, 256);
    require_only(random_int(33, 256), 257, 33);
}

TEST_CASE("nothing is printed for an element that does not exist", "[points=1]") {
    for (const int chosen : {1000, 1023, 5000, -1}) require_only(chosen, 1000, 256);
}
