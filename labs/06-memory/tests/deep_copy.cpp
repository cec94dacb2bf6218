#include <climits>
#include <labkit/labkit.hpp>
#include <labkit/matchers/throwing.hpp>

using namespace labkit;

namespace {

const Function<bool(int*, int, int, int*)> copy_and_amplify("copy_and_amplify");
const Function<cudaError_t(int*, int)> copy_to_device("copy_to_device");

Run require_amplified(const std::vector<int>& values, int gain) {
    const int length = static_cast<int>(values.size());
    HostArray samples("samples", values);
    DeviceArray<int> out("out", Unset{length});
    auto run = copy_and_amplify(samples, length, gain, out);
    REQUIRE_THAT(out, Holds(each(values, [&](int value) { return gain * value; })).given(samples));
    if (!run.value) FAIL("copy_to_device changed the Signal that it was given, which is const.");
    return run;
}

Run require_amplified(int length) {
    const auto values = random_values(length, 2, 40'000);
    return require_amplified(values, random_int(2, 99));
}

}  // namespace

TEST_CASE("a kernel can read the copy's samples", "[points=3]") {
    for (const int length : {1000, 1, 33, 256}) require_amplified(length);
    {
        INFO(after_easy_values);
        require_amplified(full_range(100, -INT_MAX, INT_MAX), -1);
        require_amplified({1, -1, 0}, INT_MAX);
    }
    INFO(after_small_sizes);
    require_amplified(large_size);
}

TEST_CASE("free_on_device frees the samples as well as the struct", "[points=2]") {
    REQUIRE_THAT(require_amplified(100), HasNo(Kind::leak));
}

TEST_CASE("when a call fails, copy_to_device throws and leaks nothing", "[points=1]") {
    require_amplified(1);
    HostArray samples("samples", distinct_ints(100));
    const Run healthy = copy_to_device.with({.expected = {Kind::leak}})(samples, 100);
    for (const Scenario& scenario : failing_each_allocation_and_step(healthy))
        REQUIRE_THAT(copy_to_device.with(scenario)(samples, 100), ThrowsCleanly(scenario));
}
