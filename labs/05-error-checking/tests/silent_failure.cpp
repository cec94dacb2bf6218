#include <labkit/labkit.hpp>
#include <labkit/matchers/host_results.hpp>
#include <map>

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

void require_squared(const std::vector<int>& numbers) {
    const int n = static_cast<int>(numbers.size());
    HostArray values("values", numbers);
    const auto run = square_all(values, n);
    REQUIRE_THAT(run, Returns(true));
    REQUIRE_THAT(values, Holds(each(numbers, [](int value) { return value * value; })));
    REQUIRE_THAT(values, IsComputedByKernels(run));
    REQUIRE_THAT(run, HasNo(Kind::leak));
    INFO("Nothing failed, but stderr says " << in_quotes(run.errors) << ".");
    REQUIRE(run.errors.empty());
}

}  // namespace

TEST_CASE("on a healthy machine it squares the values, in silence") {
    for (const int n : {1000, 1, 256}) require_squared(distinct_ints(n));
    {
        INFO(after_easy_values);
        require_squared(full_range(300, -46'340, 46'340));
    }
    INFO(after_small_sizes);
    require_squared(full_range(large_size, 2, 40'000));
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
    if (!healthy.simulated) SKIP("Only the simulator can make a call fail.");
    // An answer may allocate and copy in its own way, as with cudaMallocManaged.
    std::map<std::string, cudaError_t> errors;
    for (const ApiCall& call : healthy.trace.calls) {
        if (call.name.starts_with("cudaMalloc") || call.name == "cudaHostAlloc" ||
            call.name == "cudaHostRegister")
            errors[call.name] = cudaErrorMemoryAllocation;
        if (call.name.starts_with("cudaMemcpy")) errors[call.name] = cudaErrorInvalidValue;
    }
    if (errors.empty()) errors["cudaMalloc"] = cudaErrorMemoryAllocation;
    for (const auto& [name, error] : errors)
        std::ranges::for_each(failing_each(healthy, name, error), require_explained);
}
