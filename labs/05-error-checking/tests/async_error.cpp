#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

const Function<int(int*, const int*, const int*, const int*, int*, int)> run_pipeline(
    "run_pipeline");
const auto with_null =
    run_pipeline.with({.expected = {Kind::global_out_of_bounds, Kind::failed_call}});

constexpr int n = 100;

struct Arrays {
    DeviceArray<int> data{"data", distinct_ints(n, 1, 500)};
    DeviceArray<int> offsets{"offsets", distinct_ints(n, 1, 500)};
    DeviceArray<int> factors{"factors", random_values(n, 2, 9)};
    DeviceArray<int> limits{"limits", distinct_ints(n, 1000, 5000)};
    HostArray<int> result{"result", Unset{n}};
};

/// Sums and products must fit in an int.
void require_computed(int size, int largest_term, int largest_factor) {
    DeviceArray data("data", full_range(size, -largest_term, largest_term));
    DeviceArray offsets("offsets", full_range(size, -largest_term, largest_term));
    DeviceArray factors("factors", full_range(size, -largest_factor, largest_factor));
    DeviceArray limits("limits", full_range(size));
    HostArray<int> result("result", Unset{size});
    std::vector<int> expected(size);
    for (int i = 0; i < size; ++i)
        expected[i] = std::min((data[i] + offsets[i]) * factors[i], limits[i]);
    REQUIRE_THAT(run_pipeline(data, offsets, factors, limits, result, size), Returns(0));
    REQUIRE_THAT(result, Holds(expected).given(data));
    REQUIRE_THAT(result, IsWrittenInParallel());
}

}  // namespace

TEST_CASE_METHOD(Arrays, "a healthy pipeline returns 0, and a failed copy returns 4") {
    require_computed(n, 500, 9);
    require_computed(1, 500, 9);
    REQUIRE_THAT(with_null(data, offsets, factors, limits, nullptr, n), Returns(4));
    INFO(after_easy_values);
    require_computed(1024, 500'000'000, 2);
    require_computed(33, 50, 20'000'000);
}

TEST_CASE_METHOD(Arrays, "a fault is pinned on the kernel that caused it", "[points=3]") {
    INFO("The kernel with the null table faulted, but only after its launch had returned.");
    REQUIRE_THAT(with_null(data, nullptr, factors, limits, result, n), Returns(1));
    REQUIRE_THAT(with_null(data, offsets, nullptr, limits, result, n), Returns(2));
    REQUIRE_THAT(with_null(data, offsets, factors, nullptr, result, n), Returns(3));
}

TEST_CASE_METHOD(Arrays, "a refused launch, or any other kind of fault, is pinned too",
                 "[points=1]") {
    const Run healthy = run_pipeline(data, offsets, factors, limits, result, n);
    for (const cudaError_t error : {cudaErrorLaunchOutOfResources, cudaErrorMisalignedAddress}) {
        int step = 0;
        for (const Scenario& scenario : failing_each(healthy, launch_call, error)) {
            REQUIRE_THAT(run_pipeline.with(scenario)(data, offsets, factors, limits, result, n),
                         Returns(++step));
        }
    }
}
