#include "simulator/recorder/recorder.hpp"

#include "simulator/recorder/launch_recorder.hpp"
#include "simulator/recorder/request_recorder.hpp"

namespace cudalab::sim::picture {
namespace {

constexpr std::size_t most_calls = 80;
constexpr std::size_t most_hazards = 64;

bool has_part_in(const Hazard& hazard, const ApiCall& call) {
    return call.is_step() &&
           std::ranges::count(hazard.work, WorkId(call.stream, call.after.at(call.stream))) != 0;
}

Ordering ordering_of(const Trace& trace, const FindingLog& findings) {
    Ordering ordering{.calls_left_out = trace.calls_left_out,
                      .stream_names = trace.stream_names,
                      .event_names = trace.event_names};
    for (const FindingLog::Entry& entry : findings.entries()) {
        if (entry.count == 0) continue;
        for (const std::vector<WorkId>& work : entry.unordered_work) {
            // Each finding gets its first pair, however many the earlier ones have.
            if (ordering.hazards.size() < most_hazards || work == entry.unordered_work.front())
                ordering.hazards.push_back({entry.id, work});
        }
    }
    for (const ApiCall& call : trace.calls) {
        if (call.role == ApiCall::Role::other && call.waited_for.empty()) continue;
        const auto involves_it = [&](const Hazard& hazard) { return has_part_in(hazard, call); };
        if (ordering.calls.size() < most_calls ||
            std::ranges::any_of(ordering.hazards, involves_it)) {
            ordering.calls.push_back(call);
        } else {
            ++ordering.calls_left_out;
        }
    }
    return ordering;
}

class RunRecorder : public Recorder {
public:
    RunRecorder(const FindingLog& findings, SourceLines& lines, const Settings& settings)
        : findings_(findings), settings_(settings), symbols_(lines) {}

    void add_to(Grid& grid) override {
        if (settings_.counts_traffic) {
            grid.add(
                std::make_unique<RequestRecorder>(grid.launch(), findings_.lines(), requests_));
        } else {
            grid.add(std::make_unique<LaunchRecorder>(grid.launch(), findings_, settings_.arrays,
                                                      symbols_, launches_));
        }
    }

    std::string as_json(const Trace& trace) const override {
        const std::vector<Location>& lines = findings_.lines().all();
        if (!settings_.counts_traffic) {
            return picture::as_json(AccessRecording{
                lines, launches_.launch_count, launches_.launches, ordering_of(trace, findings_)});
        }
        TrafficRecording costs{.lines = lines, .requests = requests_.requests};
        for (const LaunchRecord& launch : trace.launches) {
            for (const auto& [line, traffic] : launch.traffic_by_line) {
                for (std::size_t counter = 0; counter < traffic.size(); ++counter)
                    costs.traffic[line][std::string(counter_names[counter])] += traffic[counter];
            }
        }
        return picture::as_json(costs);
    }

private:
    const FindingLog& findings_;
    const Settings& settings_;
    variables::Symbols symbols_;
    KeptLaunches launches_;
    KeptRequests requests_;
};

}  // namespace

Recorder* cudalab_new_recorder(const FindingLog& findings, SourceLines& lines,
                               const Settings& settings) {
    return new RunRecorder(findings, lines, settings);
}

}  // namespace cudalab::sim::picture
