#include "simulator/runtime/session.hpp"

#include <dlfcn.h>

#include <cmath>

#include "simulator/checkers/traffic_counter.hpp"
#include "simulator/checkers/workload_counter.hpp"
#include "simulator/recorder/recorder.hpp"
#include "simulator/runtime/host/faults.hpp"
#include "simulator/runtime/host/progress.hpp"
#include "simulator/runtime/host/steps.hpp"

namespace cudalab::sim {
namespace {

constexpr std::size_t most_calls_of_a_program = 1000;
constexpr std::size_t most_single_launches = 4096;

thread_local bool is_timed_thread = false;

Memory memory_of(const Region& region) {
    if (region.residence == Region::Residence::managed) return Memory::managed;
    if (region.host_can_reach()) return Memory::pinned;
    return region.space == ptx::Space::constant ? Memory::constant : Memory::device;
}

/// Loads the recorder from beside this library. If that fails, the run is not judged.
std::unique_ptr<picture::Recorder> load_recorder(FindingLog& log, SourceLines& lines,
                                                 const Settings& settings) {
    Dl_info own{};
    dladdr(&most_single_launches, &own);
    const std::string path = own.dli_fname;
    const std::string folder = path.substr(0, path.rfind('/') + 1);
    void* library = dlopen((folder + "libcudalab_recorder.so").c_str(), RTLD_NOW);
    void* entry = library != nullptr ? dlsym(library, "cudalab_new_recorder") : nullptr;
    if (entry == nullptr) {
        log.report({Kind::unsupported},
                   {std::string("The recorder of pictures could not be loaded: ") + dlerror()});
        return nullptr;
    }
    return std::unique_ptr<picture::Recorder>(
        reinterpret_cast<decltype(&picture::cudalab_new_recorder)>(entry)(log, lines, settings));
}

}  // namespace

Session::Session(Hardware& hardware)
    : array_watcher(hardware.memory, lines),
      pacing(hardware, settings, trace, log),
      sampler(hardware, trace, log, pacing),
      host_loop(pacing, hardware.memory, host_lines),
      profiling(hardware, trace, log, pacing, hooks),
      checkers_(log, host_progress::shows_no_sign_of_ending) {}

Session::~Session() = default;

void Session::begin(const Settings& new_settings, std::function<void(const Trace&)> on_fatal) {
    end();
    settings = new_settings;
    on_fatal_ = std::move(on_fatal);
    if (settings.draws) recorder_ = load_recorder(log, lines, settings);
    array_watcher.watch(settings.arrays);
    pacing.begin();
    host_loop.begin();
    is_recording_ = true;
    is_timed_thread = runs_main();
}

bool Session::follows_timers() {
    return is_timed_thread;
}

void Session::stop_following_timers() {
    is_timed_thread = false;
}

Trace Session::end() {
    is_recording_ = false;
    folded_launches_.clear();
    sampler.finish();
    stop_following_timers();
    unwritten.stop();
    pitches.forget();
    trace.arrays = array_watcher.histories();
    if (recorder_) trace.recording = std::exchange(recorder_, {})->as_json(trace);
    trace.findings = log.take();
    settle_doubt();
    profiling.finish();
    trace.lines = lines.all();
    return std::exchange(trace, {.prints_waiting = trace.prints_waiting});
}

void Session::end_fatally(LineId crash_line) {
    if (!is_recording_) return;
    watch_host(0);
    trace.crash = lines[crash_line];
    on_fatal_(end());
}

void Session::give_up() {
    end_fatally();
    std::_Exit(EXIT_FAILURE);
}

bool Session::doubt_endless_kernel() {
    const auto may_be_released = [](const FindingLog::Entry& entry) {
        return entry.description.evidence.may_be_released;
    };
    if (settings.whole_program && std::ranges::any_of(log.entries(), may_be_released))
        doubt_.emplace(log.entries().size(), settings.host_seconds);
    return doubt_.has_value();
}

void Session::confirm_endless_kernel() {
    if (!doubt_) return;
    const auto is_host_access = [](const FindingLog::Entry& entry) {
        return entry.key.kind == Kind::missing_sync || entry.key.kind == Kind::unsupported;
    };
    doubt_->is_confirmed =
        !has_other_threads() &&
        std::ranges::none_of(std::span(log.entries()).subspan(doubt_->findings), is_host_access);
}

void Session::settle_doubt() {
    if (!doubt_) return;
    const Doubt& doubt = *doubt_;
    std::erase_if(trace.findings, [&](const Finding& later) { return later.id > doubt.findings; });
    for (Finding& finding : trace.findings) {
        if (!finding.evidence.may_be_released || doubt.is_confirmed) continue;
        finding.kind = Kind::unsupported;
        finding.evidence.is_undecided_loop = true;
        finding.advice =
            "It may be waiting for the host or for later work, which the simulator cannot run "
            "beside it. The loop might never end, so no GPU may run it.";
    }
    doubt_.reset();
}

ProgressWatch& Session::add_observers(Grid& grid) {
    LaunchRecord& record = trace.launches.back();
    if (settings.counts_traffic) {
        if (!is_profiling()) grid.add(std::make_unique<TrafficCounter>(record));
    } else {
        array_watcher.add_to(grid);
        if (!settings.whole_program) grid.add(std::make_unique<WorkloadCounter>(record.workload));
    }
    ProgressWatch& watch = checkers_.add_to(grid, settings);
    if (recorder_) recorder_->add_to(grid);
    return watch;
}

void Session::fold_launch(LineId line) {
    if (!settings.whole_program || trace.launch_count <= most_single_launches) return;
    const LaunchRecord& latest = trace.launches.back();
    // A record has the costs of one launch, so only those with nearly as much work can share it.
    const Counts total = latest.costs.value_or(LaunchCosts{}).total();
    const long work =
        std::lround(8 * std::log2(1 + total[Count::instructions] + total[Count::l2_bytes]));
    const auto [entry, is_new] = folded_launches_.try_emplace(
        {latest.kernel + latest.symbol, latest.shape, line, work}, trace.launches.size() - 1);
    if (is_new) return;
    LaunchRecord& record = trace.launches[entry->second];
    ++record.count;
    for (const auto& [at, traffic] : latest.traffic_by_line) {
        for (std::size_t counter = 0; counter < traffic.size(); ++counter) {
            record.traffic[counter] += traffic[counter];
            record.traffic_by_line[at][counter] += traffic[counter];
        }
    }
    trace.launches.pop_back();
}

void Session::stop_sampling(LineId line) {
    sampler.stop_at(line);
    give_up();
}

Endpoint Session::endpoint_of(const Region* region, Address address) const {
    const WatchedArray* array = array_watcher.watched_at(address);
    const std::string name = array != nullptr ? array->name : region != nullptr ? region->name : "";
    return {region != nullptr ? memory_of(*region) : Memory::pageable, name};
}

/// Takes the variable's name if it is known and not yet taken, and otherwise a number.
void Session::name_handle(std::map<int, std::string>& taken, int id, const std::string& noun,
                          LineId created_at) {
    if (taken.contains(id)) return;
    const std::optional<std::string> variable = names.of_handle(created_at);
    const bool is_taken =
        std::ranges::any_of(taken, [&](const auto& entry) { return entry.second == variable; });
    const std::size_t number = taken.size() - taken.count(0) + 1;
    taken[id] = !variable || is_taken ? noun + " " + std::to_string(number) : *variable;
}

void Session::trace_call(ApiCall call, const Timeline& timeline) {
    if (settings.whole_program) {
        if (call.role == ApiCall::Role::other && call.waited_for.empty()) return;
        if (trace.calls.size() == most_calls_of_a_program) {
            ++trace.calls_left_out;
            return;
        }
    }
    if (call.stream == 0) trace.stream_names[0] = "default stream";
    if (call.stream > 0)
        name_handle(trace.stream_names, call.stream, "stream",
                    timeline.stream_created_at(call.stream));
    for (const int event : {call.start_event, call.event}) {
        if (event >= 0)
            name_handle(trace.event_names, event, "event", timeline.event_created_at(event));
    }
    trace.calls.push_back(std::move(call));
}

}  // namespace cudalab::sim
