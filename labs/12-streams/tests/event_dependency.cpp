#include <climits>
#include <labkit/labkit.hpp>
#include <labkit/matchers/streams.hpp>

using namespace labkit;

namespace {

const Function<void(int*, int*, int*, int*, int)> queue_diamond("queue_diamond");

Expectation<Run> ActsAsIfInFirst() {
    return {"acts as if in the first stream", [](const Run& run) -> Verdict {
                const Calls callers_work = drivers_calls(run, "cudaEventRecord");
                for (const ApiCall* kernel : launches_of(run)) {
                    if (!callers_work.at(0)->precedes(*kernel)) {
                        return Failure{"Nothing makes " + name_of(*kernel) +
                                           " wait for what the caller had queued in `first`.",
                                       {kernel->location}};
                    }
                    if (!kernel->precedes(*callers_work.at(1))) {
                        return Failure{"Nothing makes the caller's next work in `first` wait for " +
                                           name_of(*kernel) + ".",
                                       {kernel->location}};
                    }
                }
                return std::nullopt;
            }};
}

/// The largest value whose result fits in an int.
constexpr int largest = 46'339;

Run require_combined(const std::vector<int>& values) {
    const int n = static_cast<int>(values.size());
    DeviceArray data("data", values);
    DeviceArray<int> squares("squares", Unset{n});
    DeviceArray<int> triples("triples", Unset{n});
    DeviceArray<int> out("out", Unset{n});
    Run run = queue_diamond(data, squares, triples, out, n);
    const auto combined = [](int value) { return value > 0 ? value * value + 3 * value : 0; };
    REQUIRE_THAT(out, Holds(each(values, combined)).given(data));
    REQUIRE_THAT(out, IsWrittenInParallel());
    REQUIRE_THAT(run, ActsAsIfInFirst());
    return run;
}

Run require_combined(int n) {
    return require_combined(distinct_ints(n, -5000, 20'000));
}

}  // namespace

TEST_CASE("each kernel waits for its inputs", "[points=2]") {
    for (const int n : {1000, 1, 257}) require_combined(n);
    {
        INFO(after_easy_values);
        require_combined({largest, INT_MIN, -1, 0, 1, -65'535});
    }
    INFO(after_small_sizes);
    require_combined(random_values(large_size, -5000, largest));
}

TEST_CASE("the host never waits, and square and triple can overlap", "[points=3][speed]") {
    const Run run = require_combined(1000);
    if (!run.simulated) return;
    REQUIRE_THAT(run, NeverWaits());
    const Calls squarings = launches_of(run, "square");
    const Calls triplings = launches_of(run, "triple");
    if (squarings.empty() || triplings.empty()) FAIL("Both square and triple must be launched.");
    REQUIRE_THAT(run, LetsOverlap(*squarings[0], *triplings[0],
                                  "square and triple cannot run at the same time."));
}

TEST_CASE("every event is destroyed", "[points=1]") {
    REQUIRE_THAT(require_combined(33), DestroysWhatItCreates());
}
