#include <labkit/labkit.hpp>
#include <labkit/matchers/streams.hpp>

using namespace labkit;

namespace {

using Timed = Returned<float>;

const Function<float(const int*, int*, int)> time_cube("time_cube");

Timed require_cubed(int n) {
    // All the values whose cubes fit in an int.
    const auto values = full_range(n, -1290, 1290);
    DeviceArray in("in", values);
    DeviceArray<int> out("out", Unset{n});
    Timed run = time_cube(in, out, n);
    REQUIRE_THAT(out, Holds(each(values, [](int v) { return v * v * v; })).given(in));
    REQUIRE_THAT(out, IsWrittenInParallel());
    REQUIRE_THAT(run, QueuesAllIn("stream"));
    return run;
}

/// The recording of an event that a later call read.
const ApiCall& recording_of(const Run& run, int event, const ApiCall& reader) {
    return *answers_calls(run, [&](const ApiCall& call) {
                return call.role == ApiCall::Role::record && call.event == event && &call < &reader;
            }).back();
}

Verdict judge_interval(const Run& run, const ApiCall& start, const ApiCall& stop) {
    const Calls timed = answers_calls(run, [&](const ApiCall& call) {
        return call.is_work() && start.precedes(call) && call.precedes(stop);
    });
    const ApiCall& kernel = *launches_of(run).back();
    for (const ApiCall* event : {&start, &stop}) {
        const ApiCall& neighbour =
            event == &start ? *drivers_calls(run, "cudaEventRecord").at(0) : kernel;
        if (event->stream == kernel.stream || (!timed.empty() && !event->can_overlap(neighbour)))
            continue;
        return Failure{
            "The event on line " + show(event->location.line) +
                " is not recorded in the kernel's stream.\nNothing keeps the two streams "
                "in step, so its time says nothing about the kernel.",
            {event->location, kernel.location}};
    }
    if (timed.size() == 1) return std::nullopt;
    return Failure{
        show(timed.size()) +
            " launches lie between the start event and the stop event, where one should.",
        {start.location, stop.location}};
}

Expectation<Timed> TimesTheKernel() {
    return {"times the kernel", [](const Timed& run) -> Verdict {
                if (!run.simulated) return std::nullopt;
                const Calls readings =
                    answers_calls(run, [](const ApiCall& call) { return call.start_event >= 0; });
                if (readings.empty()) {
                    return Failure{
                        "Your code never asks for the time between two events.\nA launch returns "
                        "at once, so a host clock around it times only the queueing."};
                }
                const ApiCall& reading = *readings.back();
                if (run.value != reading.milliseconds) {
                    return Failure{"cudaEventElapsedTime gave " + show(reading.milliseconds) +
                                       " milliseconds, but your function returned " +
                                       show(run.value) + ".",
                                   {reading.location}};
                }
                if (reading.milliseconds < 0)
                    return Failure{"The time is negative: the start event comes first.",
                                   {reading.location}};
                return judge_interval(run, recording_of(run, reading.start_event, reading),
                                      recording_of(run, reading.event, reading));
            }};
}

}  // namespace

TEST_CASE("the kernel runs in the given stream") {
    for (const int n : {1000, 1, 257}) require_cubed(n);
    INFO(after_small_sizes);
    require_cubed(large_size);
}

TEST_CASE("the time is taken by events on either side of the kernel", "[points=3]") {
    REQUIRE_THAT(require_cubed(1000), TimesTheKernel());
    REQUIRE_THAT(require_cubed(1), TimesTheKernel());
}

TEST_CASE("both events are destroyed", "[points=1]") {
    const Timed run = require_cubed(33);
    REQUIRE_THAT(run, TimesTheKernel());
    REQUIRE_THAT(run, DestroysWhatItCreates());
}
