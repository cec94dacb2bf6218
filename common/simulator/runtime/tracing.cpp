#include "simulator/runtime/tracing.hpp"

#include <filesystem>
#include <fstream>

#include "simulator/checkers/naming.hpp"

namespace cudalab::sim {
namespace {

constexpr std::size_t most_calls_of_a_program = 1000;

/// Takes the variable's name if it is known and not yet taken, and otherwise a number.
void give_name(std::map<int, std::string>& names, int id, const std::string& noun,
               const std::string& creating_line) {
    if (id < 0 || names.contains(id)) return;
    const std::string variable = created_variable(creating_line);
    const bool taken =
        std::ranges::any_of(names, [&](const auto& entry) { return entry.second == variable; });
    const std::size_t number = names.size() - names.count(0) + 1;
    names[id] = variable.empty() || taken ? noun + " " + std::to_string(number) : variable;
}

void name_handles(Simulator& simulator, const ApiCall& call) {
    Trace& trace = simulator.trace;
    const Timeline& timeline = simulator.timeline;
    if (call.stream == 0) trace.stream_names[0] = "default stream";
    give_name(trace.stream_names, call.stream, "stream",
              source_text(simulator, timeline.stream_created_at(call.stream)));
    for (const int event : {call.start_event, call.event}) {
        give_name(trace.event_names, event, "event",
                  source_text(simulator, timeline.event_created_at(event)));
    }
}

Memory memory_of(const Region& region) {
    if (region.residence == Region::Residence::managed) return Memory::managed;
    if (region.host_can_reach()) return Memory::pinned;
    return region.space == ptx::Space::constant ? Memory::constant : Memory::device;
}

}  // namespace

const std::string& source_text(const Simulator& simulator, LineId line) {
    static auto* const texts = new std::map<LineId, std::string>{{0, ""}};
    const auto [entry, is_new] = texts->try_emplace(line);
    if (is_new) {
        const Location& location = simulator.lines[line];
        std::ifstream source(std::filesystem::path(simulator.settings.source_folder) /
                             location.file);
        for (int number = 0; number < location.line; ++number) std::getline(source, entry->second);
    }
    return entry->second;
}

StreamSteps steps_of(const StreamClock& clock) {
    return {clock.begin(), clock.end()};
}

Endpoint endpoint_of(const Simulator& simulator, const Region* region, Address address) {
    const WatchedArray* array = simulator.provenance.watched_at(address);
    const std::string name = array != nullptr ? array->name : region != nullptr ? region->name : "";
    return {region != nullptr ? memory_of(*region) : Memory::pageable, name};
}

void trace_call(Simulator& simulator, ApiCall call) {
    Trace& trace = simulator.trace;
    if (simulator.settings.whole_program) {
        if (call.role == ApiCall::Role::other && call.waited_for.empty()) return;
        if (trace.calls.size() == most_calls_of_a_program) {
            ++trace.calls_left_out;
            return;
        }
    }
    name_handles(simulator, call);
    trace.calls.push_back(std::move(call));
}

}  // namespace cudalab::sim
