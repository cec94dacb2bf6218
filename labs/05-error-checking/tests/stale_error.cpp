#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<cudaError_t(int*, int, std::size_t)> reverse_on_gpu(
    "reverse_on_gpu", {.expected = {Kind::failed_call}});
constexpr std::size_t plenty = 1 << 20;
constexpr std::size_t too_much = std::size_t{1} << 50;

void require_reversed(int n, std::size_t roomy_bytes) {
    const auto values = full_range(n);
    DeviceArray data("data", values);
    const auto run = reverse_on_gpu(data, n, roomy_bytes);
    {
        INFO((roomy_bytes == too_much ? "Only the roomy allocation failed. The launch was fine."
                                      : "Nothing failed."));
        REQUIRE_THAT(run, Returns(cudaSuccess));
    }
    REQUIRE_THAT(data, Holds(std::vector(values.rbegin(), values.rend()))
                           .given(because("the array is to be reversed")));
    // Any number of threads from a warp up is fair.
    REQUIRE_THAT(data, IsWrittenInParallel(blocks_for(n, 32)));
    REQUIRE_THAT(run, LeavesNoError());
    REQUIRE_THAT(run, HasNo(Kind::leak));
}

void require_returned(const std::string& story, const Injection& failure, std::size_t roomy_bytes) {
    DeviceArray data("data", distinct_ints(300));
    const auto error = static_cast<cudaError_t>(failure.error);
    const auto run = reverse_on_gpu.with({.story = "when " + story + " fails with " + show(error),
                                          .failures = {failure}})(data, 300, roomy_bytes);
    REQUIRE_THAT(run, Returns(error));
    REQUIRE_THAT(run, StopsAtTheFailure());
    REQUIRE_THAT(run, HasNo(Kind::leak));
}

}  // namespace

TEST_CASE("with plenty of memory, the data is reversed") {
    require_reversed(1000, plenty);
}

TEST_CASE("when memory is short, the fallback succeeds and leaves no error", "[points=3]") {
    for (const int n : {1000, 1, 257, large_size}) require_reversed(n, too_much);
}

TEST_CASE("real failures after the fallback are still returned") {
    require_returned("the launch", {launch_call, 1, cudaErrorLaunchOutOfResources}, too_much);
    require_returned("the small allocation", {"cudaMalloc", 2, cudaErrorMemoryAllocation},
                     too_much);
}

TEST_CASE("only a lack of memory leads to the fallback", "[points=1]") {
    require_returned("the roomy allocation", {"cudaMalloc", 1, cudaErrorDevicesUnavailable},
                     plenty);
}
