#include <labkit/labkit.hpp>
#include <labkit/matchers/streams.hpp>
#include <numeric>
#include <simulator/wording.hpp>

using namespace labkit;

namespace {

const Function<long long(const int*, int*, int)> sum_of_squares("sum_of_squares");

/// The simulator cannot see the host read registered memory early, so the order of calls must tell.
Expectation<Run> WaitsForTheCopyBack() {
    return {"waits for the copy back", [](const Run& run) -> Verdict {
                if (!run.simulated) return std::nullopt;
                const Calls downloads = answers_calls(run, &ApiCall::is_download);
                if (downloads.empty()) return Failure{"The squares were never copied back."};
                const Calls waits = answers_calls(run, [&](const ApiCall& call) {
                    return downloads.back()->is_within(call.waited_for);
                });
                if (!waits.empty() && waits[0]->name != "cudaHostUnregister") return std::nullopt;
                return Failure{"The host used the squares without waiting for " +
                                   name_of(*downloads.back()) + ".",
                               {downloads.back()->location}};
            }};
}

/// The largest value whose square fits in an int.
constexpr int largest_root = 46'340;

Run require_summed(const std::vector<int>& numbers) {
    const int n = static_cast<int>(numbers.size());
    const auto squares = each(numbers, [](int value) { return value * value; });
    HostArray values("values", numbers);
    DeviceArray<int> device_data("device_data", Unset{n});
    auto run = sum_of_squares(values, device_data, n);
    REQUIRE_THAT(device_data, Holds(squares).given(values));
    REQUIRE_THAT(device_data, IsWrittenInParallel());
    REQUIRE_THAT(run, Returns(std::accumulate(squares.begin(), squares.end(), 0LL)));
    REQUIRE_THAT(run, WaitsForTheCopyBack());
    return run;
}

Run require_summed(int n) {
    return require_summed(distinct_ints(n));
}

Expectation<Run> KeepsTheGpuBusyMeanwhile() {
    return {"keeps the GPU busy meanwhile", [](const Run& run) -> Verdict {
                const Calls marks = drivers_calls(run, "cudaGetDevice");
                if (!run.simulated) return std::nullopt;
                if (marks.size() != 1)
                    return Failure{"meanwhile() was called " + show(marks.size()) + " times."};

                const Calls faults = answers_calls(run, [&](const ApiCall& call) {
                    return &call < marks[0] ? !call.waited_for.empty() : call.is_work();
                });
                if (faults.empty()) return std::nullopt;
                return Failure{cudalab::capitalised(name_of(*faults[0])) +
                                   (faults[0] < marks[0]
                                        ? " makes the host wait for the GPU before it calls "
                                          "meanwhile(), so the two take turns."
                                        : " is not queued until meanwhile() has returned, so the "
                                          "GPU cannot do it meanwhile."),
                               {faults[0]->location}};
            }};
}

}  // namespace

TEST_CASE("the sum is right, and nothing is leaked") {
    for (const int n : {1000, 1, 257, 1024}) REQUIRE_THAT(require_summed(n), HasNo(Kind::leak));
    {
        INFO(after_easy_values);
        require_summed(full_range(100, -largest_root, largest_root));
    }
    INFO(after_small_sizes);
    require_summed(random_values(large_size, -largest_root, largest_root));
}

TEST_CASE("both copies and the kernel are queued in the given stream", "[points=2]") {
    REQUIRE_THAT(require_summed(1000), QueuesAllIn("stream"));
}

TEST_CASE("both copies use pinned memory", "[points=2][speed]") {
    REQUIRE_THAT(require_summed(1000), CopiesPinnedMemory());
}

TEST_CASE("the host does its own job while the GPU has all of its work", "[points=2][speed]") {
    REQUIRE_THAT(require_summed(1000), KeepsTheGpuBusyMeanwhile());
}
