#include "labkit/judge/drawn_call.hpp"

#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#include <cmath>

#include "labkit/judge/mistakes.hpp"
#include "labkit/judge/session.hpp"

namespace labkit::judge {

using namespace cudalab::worker;

namespace {

using cudalab::sim::Trace;

/// How good a picture a call would make. The most important member comes first.
struct Rank {
    bool ends_first_failing_test = false;
    bool launches = false;
    bool is_ordinary = false;
    bool earns_points = false;
    double size_score = 0;

    auto operator<=>(const Rank&) const = default;
};

/// A call that could be drawn.
struct Candidate {
    std::size_t test = 0;  ///< An index into Session::results.
    Request request;
    InputFiles inputs;
    Scenario scenario;
    Recording recording;
    Rank rank;
};

/// The latest call's rank is not final until the next call starts, or its test ends.
std::optional<Candidate> latest_call;
std::optional<Candidate> best_call;

void keep_latest_call_if_best() {
    if (latest_call && (!best_call || latest_call->rank > best_call->rank))
        best_call = std::move(latest_call);
    latest_call.reset();
}

bool is_ordinary(const Scenario& scenario) {
    return scenario.failures.empty() && scenario.stall_after == 0 && !scenario.skips_kernels &&
           scenario.build.empty() && scenario.expected.empty();
}

/// A few blocks over a few hundred elements show a pattern, and still fit on a screen.
double size_score(const Request& request, const Trace& trace) {
    constexpr double best_size = 800;
    if (trace.launches.empty()) return 0;
    const Shape& shape = trace.launches.front().shape;
    std::uint64_t size = shape.threads();
    for (const Argument& argument : request.arguments)
        size = std::max(size, argument.array.elements);
    if (session().job.prefers_large_call) return static_cast<double>(size);
    const double for_blocks = shape.grid.count() > 1 ? 2 : 0;
    return for_blocks - std::abs(std::log2(static_cast<double>(size) / best_size));
}

/// @param trace From a run of the call's request, as it now stands.
void add_to_recording(Candidate& call, const Trace& trace) {
    if (call.request.settings.counts_traffic) {
        call.recording.costs = trace.recording;
        call.recording.launches = trace.launches;
        call.recording.lines = trace.lines;
        return;
    }
    call.recording.accesses = trace.recording;
    call.recording.findings = trace.findings;
    std::erase_if(call.recording.findings,
                  [&](const Finding& finding) { return is_quiet(finding, call.scenario); });
}

/// A call is either checked or counted. The page shows both, so it is made again the other way.
void add_other_run(Candidate& call) {
    using namespace std::chrono_literals;
    const bool counts_traffic = !call.scenario.counts_traffic;
    const auto build = session().job.builds.find(counts_traffic ? traffic_build : ordinary_build);
    // The optimised build has none of a further build's macros.
    if (build == session().job.builds.end() || !build->second.exists() ||
        !call.scenario.build.empty() ||
        cudalab::sim::find_kind(call.recording.findings, Kind::timeout) != nullptr)
        return;
    call.request.settings.counts_traffic = call.request.settings.counts_costs = counts_traffic;
    const Exchange exchange = WorkerProcess(session().job, build->second.artifacts, call.inputs)
                                  .ask(call.request, {call.scenario.output_limit, 30s, 3s});
    if (exchange.reply) add_to_recording(call, exchange.reply->trace);
}

/// Catch2 tells its listeners of an event before its reporter, which files the result.
class DrawnCallChooser : public Catch::EventListenerBase {
public:
    using EventListenerBase::EventListenerBase;

    void testCaseEnded(const Catch::TestCaseStats& /*stats*/) override {
        const bool failed = session().test.status == Status::failed;
        if (latest_call && !session().job.prefers_large_call)
            latest_call->rank.ends_first_failing_test = failed && !has_failed_;
        has_failed_ |= failed;
        keep_latest_call_if_best();
    }

    void testRunEnded(const Catch::TestRunStats& /*stats*/) override {
        if (!best_call) return;
        add_other_run(*best_call);
        session().results.at(best_call->test).recording = std::move(best_call->recording);
    }

private:
    bool has_failed_ = false;
};

CATCH_REGISTER_LISTENER(DrawnCallChooser)

}  // namespace

void note_call(const Request& request, const Scenario& scenario, const Exchange& exchange,
               const InputFiles& inputs) {
    if (!session().job.draws) return;
    keep_latest_call_if_best();

    static const Trace nothing;
    const Trace& trace = exchange.reply ? exchange.reply->trace : nothing;
    const std::string output = exchange.output + exchange.errors;
    latest_call = Candidate{
        .test = session().results.size(),
        .request = request,
        .inputs = inputs,
        .scenario = scenario,
        .recording = {.call = session().test.call,
                      .output = output.substr(0, Recording::output_limit + 1),
                      .was_counted = scenario.counts_traffic},
        .rank = {.launches = !trace.launches.empty(),
                 .is_ordinary = is_ordinary(scenario),
                 .earns_points = session().test.points > 0 || session().job.prefers_large_call,
                 .size_score = size_score(request, trace)}};
    add_to_recording(*latest_call, trace);
}

void note_judgement(const std::function<Judgement()>& make) {
    if (latest_call) latest_call->recording.judgements.push_back(make());
}

}  // namespace labkit::judge
