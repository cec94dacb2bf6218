#include <climits>
#include <labkit/labkit.hpp>
#include <labkit/matchers/workload.hpp>

using namespace labkit;

namespace {

const Function<void(int*, int)> negate_all("negate_all");

Run require_negated(int n, int low = 1, int high = 1'000'000) {
    const auto values = random_values(n, low, high);
    DeviceArray data("data", values);
    Run run = negate_all(data, n);
    REQUIRE_THAT(data, Holds(each(values, [](int value) { return -value; })));
    REQUIRE_THAT(data, IsWrittenInParallel());
    return run;
}

void require_fewest_blocks(const Run& run, int n) {
    for (const auto& launch : run.trace.launches) {
        INFO("You launched " << launch.shape.text() << ", but " << n << " elements call for <<<"
                             << blocks_for(n, 256)
                             << ", 256>>>: first the blocks, then the threads in each.");
        REQUIRE(launch.shape.text() == Shape{blocks_for(n, 256), 256}.text());
    }
}

/// No thread runs, so the array need not be that large.
void require_huge_launch(int n) {
    DeviceArray data("data", std::vector{1});
    const Run run = negate_all.with({.skips_kernels = true})(data, n);
    INFO(
        "Smaller sizes came out right. Work out the blocks in an int: a short is too small, and a "
        "float rounds whole numbers above 16,777,216.");
    REQUIRE_THAT(run, LaunchesAThreadForEach(n));
    require_fewest_blocks(run, n);
}

}  // namespace

TEST_CASE("the launch covers every element", "[points=2]") {
    for (const int n : {1000, 1, 255, 256, 257, 270'000}) require_negated(n);
    INFO(after_easy_values);
    require_negated(300, -INT_MAX, INT_MAX);
}

TEST_CASE("it uses the fewest blocks of 256 that will do", "[points=1]") {
    for (const int n : {512, 513, 256, 31}) require_fewest_blocks(require_negated(n), n);
    if (!on_simulator()) return;
    require_huge_launch(huge_size);
    require_huge_launch(2'000'000'001);
}

TEST_CASE("nothing is launched for no elements", "[points=1]") {
    const Run run = require_negated(0);
    REQUIRE_THAT(run, LeavesNoError());
    INFO("There was nothing to do, but you launched a kernel anyway.");
    REQUIRE(run.trace.launches.empty());
}
