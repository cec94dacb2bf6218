#include <cuda_runtime_api.h>

#include <labkit/labkit.hpp>
#include <numeric>

using namespace labkit;

namespace {

const Function<cudaError_t(int*, int, int)> fill_with_indices("fill_with_indices");

void require_refusal(int blocks, int threads, const std::string& why) {
    DeviceArray out("out", std::vector<int>(2000));
    const auto run =
        fill_with_indices.with({.expected = {Kind::bad_launch_config}})(out, blocks, threads);
    INFO("CUDA refuses this launch, because " << why << ". No thread ran.");
    // CUDA 13 changed the code. Either one passes, and a failure names this toolkit's.
    constexpr bool is_cuda_12 = CUDART_VERSION < 13000;
    if (run.value == (is_cuda_12 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration)) return;
    REQUIRE_THAT(run, Returns(is_cuda_12 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue));
}

void require_filled(int blocks, int threads) {
    const int n = blocks * threads;
    std::vector<int> indices(n);
    std::iota(indices.begin(), indices.end(), 0);
    DeviceArray<int> out("out", Unset{n});
    REQUIRE_THAT(fill_with_indices(out, blocks, threads), Returns(cudaSuccess));
    REQUIRE_THAT(out, Holds(indices));
    REQUIRE_THAT(out, IsWrittenInParallel());
}

}  // namespace

TEST_CASE("a good launch fills the array, and reports success") {
    require_filled(3, 1024);
    require_filled(1, 1);
    INFO(after_small_sizes);
    require_filled(2001, 33);
}

TEST_CASE("a fault in the running kernel is reported") {
    const auto run =
        fill_with_indices.with({.expected = {Kind::global_out_of_bounds}})(nullptr, 1, 32);
    INFO("The kernel started, and then wrote through the null pointer.");
    REQUIRE_THAT(run, Returns(cudaErrorIllegalAddress));
}

TEST_CASE("an impossible launch is reported", "[points=3]") {
    require_refusal(1, 2000, "a block has at most 1024 threads");
    require_refusal(0, 256, "it has no blocks");
    require_refusal(1, 0, "its block has no threads");
}

TEST_CASE("a launch that is refused for any other reason is reported", "[points=1]") {
    DeviceArray out("out", std::vector<int>(64));
    for (const Scenario& scenario : failing_each(fill_with_indices(out, 2, 32), launch_call,
                                                 cudaErrorNoKernelImageForDevice)) {
        REQUIRE_THAT(fill_with_indices.with(scenario)(out, 2, 32),
                     Returns(cudaErrorNoKernelImageForDevice));
    }
}
