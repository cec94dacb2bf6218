#include <labkit/labkit.hpp>
#include <labkit/matchers/streams.hpp>

using namespace labkit;

namespace {

const Function<void(float*, float*, float*, float*, int, int)> simulate("simulate");

Calls calls_named(const Run& run, const std::string& start) {
    return answers_calls(run, [&](const ApiCall& call) { return call.name.starts_with(start); });
}

Expectation<Run> KeepsItsPlaceInTheStream() {
    return {"keeps its place in the stream", [](const Run& run) -> Verdict {
                const Calls marks = drivers_calls(run, "cudaEventRecord");
                for (const ApiCall* kernel : launches_of(run)) {
                    if (marks.at(0)->precedes(*kernel) && kernel->precedes(*marks.at(1))) continue;
                    return Failure{"Nothing puts " + name_of(*kernel) +
                                       " in order with the caller's own work in `stream`, before "
                                       "the call and after it.",
                                   {kernel->location}};
                }
                return std::nullopt;
            }};
}

Expectation<Run> ReplaysOneGraph(std::size_t days) {
    return {
        "replays one graph", [days](const Run& run) -> Verdict {
            if (!run.simulated) return std::nullopt;
            const Calls replays = calls_named(run, "cudaGraphLaunch");
            if (replays.size() != days) {
                return Failure{"There are " + show(days) +
                               " days, and each needs one launch of a graph. Your code made " +
                               show(replays.size()) + "."};
            }
            for (const char* name : {"cudaStreamBeginCapture", "cudaGraphInstantiate"}) {
                const Calls builds = calls_named(run, name);
                if (builds.size() < days) continue;
                return Failure{
                    std::string(name) + " was called " + show(builds.size()) + " times for " +
                        show(days) +
                        " days.\nBuilding a graph costs more than the launches that it replaces, "
                        "so it pays only if it is built once and launched many times.",
                    {builds[1]->location}};
            }
            // A graph's kernels are traced just before the call that launches it.
            for (const ApiCall* kernel : launches_of(run)) {
                const auto is_other_call = [](const ApiCall& call) { return !call.is_step(); };
                const ApiCall* end = run.trace.calls.data() + run.trace.calls.size();
                const ApiCall* next = std::find_if(kernel, end, is_other_call);
                if (next != end && next->name == "cudaGraphLaunch") continue;
                return Failure{
                    "The graph does not hold " + name_of(*kernel) + ", which ran by itself.",
                    {kernel->location}};
            }
            return std::nullopt;
        }};
}

Expectation<Run> DestroysItsGraphs() {
    return {"destroys its graphs", [](const Run& run) -> Verdict {
                const Calls executables = calls_named(run, "cudaGraphInstantiate");
                if (calls_named(run, "cudaGraphExecDestroy").size() < executables.size())
                    return Failure{"The executable graph that this line makes was never destroyed.",
                                   {executables[0]->location}};
                for (const char* name : {"cudaGraphCreate", "cudaStreamEndCapture"}) {
                    const Calls graphs = calls_named(run, name);
                    if (calls_named(run, "cudaGraphDestroy").size() < graphs.size())
                        return Failure{"The graph that this line makes was never destroyed.",
                                       {graphs.back()->location}};
                }
                return std::nullopt;
            }};
}

Run require_populations(int n, int days) {
    std::vector<float> prey = random_fractions(n, 5, 15);
    std::vector<float> hunters = random_fractions(n, 2, 8);
    DeviceArray rabbits("rabbits", prey);
    DeviceArray foxes("foxes", hunters);
    DeviceArray<float> births("births", Unset{n});
    DeviceArray<float> deaths("deaths", Unset{n});
    for (int i = 0; i < n; ++i) {
        for (int day = 0; day < days; ++day) {
            const float born = prey[i] * (0.1F - 0.02F * hunters[i]);
            hunters[i] -= hunters[i] * (0.1F - 0.01F * prey[i]);
            prey[i] += born;
        }
    }
    Run run = simulate(rabbits, foxes, births, deaths, n, days);
    const auto reason = because("that is the population after day " + show(days));
    REQUIRE_THAT(rabbits, Holds(prey).within({.relative = 1e-5}).given(reason));
    REQUIRE_THAT(foxes, Holds(hunters).within({.relative = 1e-5}).given(reason));
    REQUIRE_THAT(run, KeepsItsPlaceInTheStream());
    return run;
}

}  // namespace

TEST_CASE("every island has its populations after the last day") {
    require_populations(1000, 5);
    require_populations(1, 1);
    INFO(after_small_sizes);
    require_populations(large_size, 2);
}

TEST_CASE("one graph is built, and launched once for each day", "[points=3][speed]") {
    REQUIRE_THAT(require_populations(300, 10), ReplaysOneGraph(10));
}

TEST_CASE("in the graph, the two counting kernels can overlap", "[points=2][speed]") {
    const Run run = require_populations(300, 6);
    REQUIRE_THAT(run, ReplaysOneGraph(6));
    if (!run.simulated) return;
    const Calls births = launches_of(run, "count_births");
    const Calls deaths = launches_of(run, "count_deaths");
    if (births.empty() || deaths.empty())
        FAIL("Both count_births and count_deaths must be in the graph.");
    INFO(
        "The graph has a path between count_births and count_deaths, so one waits for the "
        "other.\nA capture makes an edge from each launch to the next one in the same stream, and "
        "for each wait on an event.");
    REQUIRE(births[0]->can_overlap(*deaths[0]));
}

TEST_CASE("every graph, stream and event is destroyed", "[points=1]") {
    const Run run = require_populations(33, 4);
    REQUIRE_THAT(run, ReplaysOneGraph(4));
    REQUIRE_THAT(run, DestroysItsGraphs());
    REQUIRE_THAT(run, DestroysWhatItCreates());
}
