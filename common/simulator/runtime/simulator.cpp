#include "simulator/runtime/simulator.hpp"

#include <fmt/format.h>

#include <cstring>

#include "simulator/checkers/checkers.hpp"
#include "simulator/checkers/naming.hpp"
#include "simulator/checkers/step_limit.hpp"
#include "simulator/recorder/recorder.hpp"
#include "simulator/runtime/host_faults.hpp"
#include "simulator/runtime/host_progress.hpp"
#include "simulator/wording.hpp"

namespace cudalab::sim {

Simulator& Simulator::instance() {
    static auto* const simulator = new Simulator;
    return *simulator;
}

Simulator::Simulator() : checkers_(make_checkers(log)), stop_checker_(make_stop_checker(log)) {
    choose_observers();
}

void Simulator::choose_observers() {
    static Observer* const step_limit_checker =
        make_step_limit_checker(log, settings, host_progress::shows_no_sign_of_ending).release();
    hardware.observers = {&log, &prints, step_limit_checker};
    if (settings.counts_traffic) {
        hardware.observers.insert(hardware.observers.end(), {&traffic_, stop_checker_.get()});
        return;
    }
    hardware.observers.insert(hardware.observers.end(), {&provenance, &queued});
    if (!settings.whole_program) hardware.observers.push_back(&workload_);
    for (const auto& checker : checkers_) hardware.observers.push_back(checker.get());
}

void Simulator::begin(Settings new_settings, std::function<void(const Trace&)> last_words) {
    const std::scoped_lock lock(mutex);
    take_trace();
    settings = std::move(new_settings);
    last_words_ = std::move(last_words);
    call_counts.clear();
    calls_made = 0;
    pages.begin();
    if (settings.is_reference != hardware.is_reference)
        checkers_ = make_checkers(log, settings.is_reference);
    choose_observers();
    if (settings.draws) {
        recorder_ = std::make_shared<picture::Recorder>(log, settings);
        hardware.observers.push_back(&recorder_->observer());
    }
    hardware.seed = settings.seed;
    hardware.is_reference = settings.is_reference;
    hardware.stall_after = settings.stall_after;
    hardware.splits_warps = settings.splits_warps;
    hardware.step_limit = hardware.steps + settings.step_limit;
    provenance.watch(settings.arrays);
    for (const WatchedArray& array : settings.arrays) {
        Region* region = hardware.memory.nearest(array.address);
        if (region == nullptr) continue;
        region->name = array.name;
        region->element_size = array.element_size;
        // An empty array is allocated with one byte, so that its pointer is not null.
        region->size = array.elements * array.element_size;
        if (!array.holds_values) std::memset(region->shadow.get(), never_written, region->size);
    }
    recording = true;
    watch_host(settings.host_seconds);
}

Trace Simulator::end() {
    const std::scoped_lock lock(mutex);
    watch_host(0);
    if (settings.whole_program) prints.report_unflushed();
    // After a fault, nothing can be freed.
    if (sticky_error == cudaSuccess && pending_fault == cudaSuccess) report_leaks();
    return take_trace();
}

Trace Simulator::take_trace() {
    recording = false;
    trace.arrays = provenance.histories();
    if (recorder_) {
        trace.recording = recorder_->as_json(trace);
        std::erase(hardware.observers, &recorder_->observer());
        recorder_.reset();
    }
    trace.findings = log.take();
    trace.lines = lines.all();
    trace.prints_waiting = prints.waiting();
    return std::exchange(trace, {});
}

void Simulator::report_leaks() {
    for (auto& [base, region] : hardware.memory.regions()) {
        if (region.freed || region.allocated_at == 0 || std::exchange(region.reported_leaked, true))
            continue;
        log.report(
            {Kind::leak, region.allocated_at, 0, Severity::warning},
            {fmt::format("The {} allocated here{} {} never freed.", counted(region.size, "byte"),
                         region.name.empty() ? "" : " for " + region.name,
                         region.size == 1 ? "was" : "were")});
    }
}

void Simulator::say_last_words(LineId crash_line) {
    if (!recording) return;
    watch_host(0);
    trace.crash = lines[crash_line];
    last_words_(take_trace());
}

void Simulator::give_up() {
    say_last_words();
    std::_Exit(EXIT_FAILURE);
}

void Simulator::free(Region& region, LineId line) {
    pages.remove(region);
    hardware.memory.free(region, line);
}

void Simulator::unregister(const Region& region) {
    pages.remove(region);
    hardware.memory.regions().erase(Address{region.base});
}

cudaError_t Simulator::wait_for(const StreamClock& clock) {
    timeline.host.join(clock);
    pages.host_waited(timeline.host, queued.retire(timeline.host));
    prints.flush();
    for (const std::string& message : std::exchange(hardware.assert_messages, {})) {
        std::fputs(message.c_str(), stderr);
    }
    if (sticky_error == cudaSuccess) sticky_error = std::exchange(pending_fault, cudaSuccess);
    return sticky_error;
}

}  // namespace cudalab::sim

extern "C" cudalab::sim::Control* cudalab_simulator_control() {
    return &cudalab::sim::Simulator::instance();
}
