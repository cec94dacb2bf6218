#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<void(int*, int)> negate_all("negate_all");

Run require_negated(int n) {
    const auto values = random_values(n, 1, 1'000'000);
    DeviceArray data("data", values);
    Run run = negate_all(data, n);
    REQUIRE_THAT(data, Holds(each(values, [](int value) { return -value; })));
    REQUIRE_THAT(data, IsWrittenInParallel());
    return run;
}

}  // namespace

TEST_CASE("the launch covers every element", "[points=2]") {
    for (const int n : {1000, 1, 255, 256, 257, 270'000}) require_negated(n);
}

TEST_CASE("it uses the fewest blocks of 256 that will do", "[points=1]") {
    for (const int n : {512, 513, 256, 31}) {
        for (const auto& launch : require_negated(n).trace.launches) {
            INFO("You launched " << launch.shape.text() << ", but " << n << " elements call for <<<"
                                 << blocks_for(n, 256)
                                 << ", 256>>>: first the blocks, then the threads in each.");
            REQUIRE(launch.shape.text() == Shape{blocks_for(n, 256), 256}.text());
        }
    }
}

TEST_CASE("nothing is launched for no elements", "[points=1]") {
    const Run run = require_negated(0);
    REQUIRE_THAT(run, LeavesNoError());
    INFO("There was nothing to do, but you launched a kernel anyway.");
    REQUIRE(run.trace.launches.empty());
}
