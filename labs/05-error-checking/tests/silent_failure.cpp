#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<bool(int*, int)> square_all("square_all");

void require_explained(const Scenario& scenario) {
    HostArray values("values", distinct_ints(300));
    const auto run = square_all.with(scenario)(values, 300);
    REQUIRE_THAT(run, Reports(static_cast<cudaError_t>(scenario.failures.front().error)));
    REQUIRE_THAT(run, Returns(false));
    REQUIRE_THAT(run, MakesNoMistakes());
    REQUIRE_THAT(run, HasNo(Kind::leak));
}

}  // namespace

TEST_CASE("on a healthy machine it squares the values, in silence") {
    const auto numbers = distinct_ints(1000);
    HostArray values("values", numbers);
    const auto run = square_all(values, 1000);
    REQUIRE_THAT(run, Returns(true));
    REQUIRE_THAT(values, Holds(each(numbers, [](int value) { return value * value; })));
    REQUIRE_THAT(values, IsWrittenInParallel());
    REQUIRE_THAT(run, HasNo(Kind::leak));
    INFO("Nothing failed, but stderr says " << in_quotes(run.errors) << ".");
    REQUIRE(run.errors.empty());
}

TEST_CASE("it says so when there is no GPU or no driver", "[points=2]") {
    require_explained(
        {.story = "on a machine with no GPU", .failures = {{.error = cudaErrorNoDevice}}});
    require_explained({.story = "on a machine with no driver",
                       .failures = {{.error = cudaErrorInsufficientDriver}}});
}

TEST_CASE("it says so when the kernel was built for another GPU or driver", "[points=2]") {
    require_explained(
        {.story = "built for another GPU",
         .failures = {{.call = launch_call, .error = cudaErrorNoKernelImageForDevice}}});
    require_explained(
        {.story = "built by an nvcc that is newer than the driver",
         .failures = {{.call = launch_call, .error = cudaErrorUnsupportedPtxVersion}}});
}

TEST_CASE("it says so when an allocation or a copy fails", "[points=1]") {
    HostArray values("values", distinct_ints(300));
    const Run healthy = square_all(values, 300);
    std::ranges::for_each(failing_each(healthy, "cudaMalloc", cudaErrorMemoryAllocation),
                          require_explained);
    std::ranges::for_each(failing_each(healthy, "cudaMemcpy", cudaErrorInvalidValue),
                          require_explained);
}
