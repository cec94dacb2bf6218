#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<cudaError_t(int*, int*, int)> swap_via_gpu("swap_via_gpu");

/// Makes each call of that name fail in turn.
void require_handled(const std::string& call, cudaError_t error) {
    HostArray a("a", distinct_ints(100));
    HostArray b("b", distinct_ints(100));

    for (const Scenario& scenario : failing_each(swap_via_gpu(a, b, 100), call, error)) {
        const auto run = swap_via_gpu.with(scenario)(a, b, 100);
        REQUIRE_THAT(run, StopsAtTheFailure());
        REQUIRE_THAT(run, Returns(error));
        REQUIRE_THAT(run, MakesNoMistakes());
        REQUIRE_THAT(run, HasNo(Kind::leak));
    }
}

}  // namespace

TEST_CASE("when nothing fails, the arrays are swapped") {
    for (const int n : {1, 257, large_size}) {
        HostArray a("a", full_range(n));
        HostArray b("b", full_range(n));
        const auto run = swap_via_gpu(a, b, n);
        REQUIRE_THAT(run, Returns(cudaSuccess));
        REQUIRE_THAT(a, Holds(b.initial_values()).given(because("that is what b held there")));
        REQUIRE_THAT(b, Holds(a.initial_values()).given(because("that is what a held there")));
        REQUIRE_THAT(run, HasNo(Kind::leak));
    }
}

TEST_CASE("a failed allocation is returned, with nothing more done and nothing leaked",
          "[points=2]") {
    require_handled("cudaMalloc", cudaErrorMemoryAllocation);
    require_handled("cudaMalloc", cudaErrorNoDevice);
}

TEST_CASE("a failed copy is returned, with nothing more done and nothing leaked", "[points=3]") {
    require_handled("cudaMemcpy", cudaErrorInvalidValue);
    require_handled("cudaMemcpy", cudaErrorDevicesUnavailable);
}
