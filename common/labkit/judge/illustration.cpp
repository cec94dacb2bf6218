#include "labkit/judge/illustration.hpp"

#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#include <cmath>

#include "labkit/judge/mapping.hpp"
#include "labkit/judge/mishaps.hpp"
#include "labkit/judge/session.hpp"

namespace labkit::judge {
namespace {

using cudalab::sim::Trace;

/// A call that could be drawn.
struct Candidate {
    std::size_t test = 0;  ///< An index into Session::results.
    Request request;
    Scenario scenario;
    Recording recording;
    /// Compared in order: whether it fails, launches, is ordinary and is graded; then its size.
    std::tuple<bool, bool, bool, bool, double> merit;
};

struct Gallery {
    ElementMap map;
    std::string map_words;
    std::optional<Candidate> latest;
    std::optional<Candidate> best;

    void weigh_latest() {
        if (latest && (!best || latest->merit > best->merit)) best = std::move(latest);
        latest.reset();
    }
};

Gallery& gallery() {
    static Gallery instance;
    return instance;
}

/// A few blocks over a few hundred elements show a pattern, and still fit on a screen.
double merit_of_size(const Request& request, const Trace& trace) {
    constexpr double best_size = 800;
    if (trace.launches.empty()) return 0;
    const Shape& shape = trace.launches.front().shape;
    std::uint64_t size = shape.threads();
    for (const Argument& argument : request.arguments)
        size = std::max(size, argument.array.elements);
    const double for_blocks = shape.grid.count() > 1 ? 2 : 0;
    return for_blocks - std::abs(std::log2(static_cast<double>(size) / best_size));
}

std::vector<Finding> findings_worth_showing(const Trace& trace, const Scenario& scenario) {
    std::vector<Finding> findings = trace.findings;
    std::erase_if(findings, [&](const Finding& finding) { return is_quiet(finding, scenario); });
    return findings;
}

/// A stray access or a race ends the test before any value is looked at.
void offer_map_of_mistake(const Request& request, const Trace& trace) {
    const auto mistake =
        std::ranges::find(trace.findings, cudalab::sim::Severity::error, &Finding::severity);
    if (mistake == trace.findings.end()) return;
    auto history = trace.arrays.begin();
    for (const Argument& argument : request.arguments) {
        if (argument.place == Argument::Place::value || history == trace.arrays.end()) continue;
        const bool shows_it =
            mistake->kind == Kind::global_out_of_bounds
                ? !history->strays.empty()
                : mistake->kind == Kind::global_race &&
                      std::ranges::any_of(history->writers, [](auto by) { return by.overwrote; });
        if (shows_it && mistake->message.find(" " + argument.array.name + "[") != std::string::npos)
            return offer_map(map_of({argument.array, *history, trace.launches}), mistake->message);
        ++history;
    }
}

void take_run(Recording& recording, const Scenario& scenario, bool counted, const Trace& trace) {
    (counted ? recording.costs : recording.conduct) = trace.recording;
    if (!counted) recording.findings = findings_worth_showing(trace, scenario);
}

/// A call is either checked or counted. The page shows both, so it is made again the other way.
void add_other_run(Candidate& chosen) {
    using namespace std::chrono_literals;
    const bool counted = chosen.request.settings.counts_traffic = !chosen.scenario.counts_traffic;
    const auto build = session().job.builds.find(counted ? traffic_build : "");
    // The optimised build has none of a further build's macros.
    if (build == session().job.builds.end() || build->second.library.empty() ||
        !chosen.scenario.build.empty() ||
        cudalab::sim::find_kind(chosen.recording.findings, Kind::timeout) != nullptr)
        return;
    const Exchange exchange = WorkerProcess(session().job, build->second.library)
                                  .ask(chosen.request, {chosen.scenario.output_limit, 30s, 3s});
    if (exchange.reply) take_run(chosen.recording, chosen.scenario, counted, exchange.reply->trace);
}

/// Catch2 tells its listeners of an event before its reporter, which files the result.
class Illustrator : public Catch::EventListenerBase {
public:
    using EventListenerBase::EventListenerBase;

    void testCaseEnded(const Catch::TestCaseStats& /*stats*/) override {
        TestResult& test = session().test;
        Gallery& state = gallery();
        const bool failed = test.status == Status::failed;
        if (failed && test.failure.message.find(state.map_words) != std::string::npos)
            test.map = state.map;
        offer_map({}, "");
        if (state.latest && failed && !has_failed_) std::get<0>(state.latest->merit) = true;
        has_failed_ |= failed;
        state.weigh_latest();
    }

    void testRunEnded(const Catch::TestRunStats& /*stats*/) override {
        std::optional<Candidate>& chosen = gallery().best;
        if (!chosen) return;
        add_other_run(*chosen);
        session().results.at(chosen->test).recording = std::move(chosen->recording);
    }

private:
    bool has_failed_ = false;
};

CATCH_REGISTER_LISTENER(Illustrator)

}  // namespace

void offer_map(ElementMap map, std::string words) {
    gallery().map = std::move(map);
    gallery().map_words = std::move(words);
}

void note_call(const Request& request, const Scenario& scenario, const Exchange& exchange) {
    static const Trace nothing;
    const Trace& trace = exchange.reply ? exchange.reply->trace : nothing;
    offer_map({}, "");
    offer_map_of_mistake(request, trace);
    if (!session().job.draws) return;

    gallery().weigh_latest();
    const bool is_ordinary = scenario.failures.empty() && scenario.stall_after == 0 &&
                             !scenario.skips_kernels && scenario.build.empty() &&
                             scenario.expected.empty();
    Candidate candidate{
        session().results.size(),
        request,
        scenario,
        {.call = session().test.call,
         .output = (exchange.output + exchange.errors).substr(0, Recording::output_limit + 1),
         .was_counted = scenario.counts_traffic},
        {false, !trace.launches.empty(), is_ordinary, session().test.points > 0,
         merit_of_size(request, trace)}};
    take_run(candidate.recording, scenario, scenario.counts_traffic, trace);
    gallery().latest = std::move(candidate);
}

void note_judgement(const std::function<Judgement()>& make) {
    std::optional<Candidate>& latest = gallery().latest;
    if (latest) latest->recording.judgements.push_back(make());
}

}  // namespace labkit::judge
