#include "simulator/runtime/simulator.hpp"

#include <fmt/format.h>

#include "simulator/runtime/host/faults.hpp"
#include "simulator/runtime/host/steps.hpp"
#include "simulator/wording.hpp"

namespace cudalab::sim {

Simulator& Simulator::instance() {
    static auto* const simulator = new Simulator;
    return *simulator;
}

void Simulator::begin(const Settings& settings, std::function<void(const Trace&)> on_fatal) {
    const std::scoped_lock lock(mutex);
    session.begin(settings, std::move(on_fatal));
    calls = {};
    if (session.runs_main()) HostLines::outlive_program();
    device_->pages.begin();
    if (const Card* card = find_card(settings.card)) hardware_.card = *card;
    hardware_.seed = settings.seed;
    hardware_.is_reference = settings.is_reference;
    hardware_.stall_after = settings.stall_after;
    hardware_.splits_warps = settings.splits_warps;
    for (const WatchedArray& array : settings.arrays) {
        Region* region = hardware_.memory.nearest(array.address);
        if (region == nullptr) continue;
        region->name = array.name;
        region->element_size = array.element_size;
        // An empty array is allocated with one byte, so that its pointer is not null.
        region->size = array.elements * array.element_size;
        if (!array.holds_values) region->set_bytes.clear(0, region->size);
    }
    watch_host(settings.host_seconds);
}

Trace Simulator::end() {
    const std::scoped_lock lock(mutex);
    watch_host(0);
    session.confirm_endless_kernel();
    session.timers.program_ended();
    if (session.runs_main()) device_->prints.report_unflushed();
    // After a fault, nothing can be freed.
    if (!device_->has_faulted()) report_leaks();
    return session.end();
}

void Simulator::lend(const void* buffer, std::size_t size) {
    const auto start = reinterpret_cast<Address>(buffer);
    if (!HostPages::may_watch(start, size)) return;
    const std::scoped_lock lock(mutex);
    device_->pages.lend(start, size);
}

void Simulator::take_back(const void* buffer, std::size_t size, std::size_t used, bool was_filled) {
    const auto start = reinterpret_cast<Address>(buffer);
    if (!HostPages::may_watch(start, size)) return;
    const std::scoped_lock lock(mutex);
    device_->pages.take_back(start, size, used, was_filled);
}

void Simulator::use_hooks(const HostHooks& hooks) {
    session.hooks = hooks;
    overlook_code(hooks.probes_start, hooks.probes_end);
}

void Simulator::host_accessed(const void* address, std::size_t size, bool is_write) {
    const std::scoped_lock lock(mutex);
    session.unwritten.accessed(reinterpret_cast<Address>(address), size, is_write);
}

void Simulator::host_scanned(const void* address, std::size_t size) {
    if (!session.unwritten.is_watching()) return;
    const std::scoped_lock lock(mutex);
    session.unwritten.scanned(reinterpret_cast<Address>(address), size);
}

void Simulator::host_copied(const void* to, const void* from, std::size_t size) {
    const std::scoped_lock lock(mutex);
    session.unwritten.host_copied(reinterpret_cast<Address>(to), reinterpret_cast<Address>(from),
                                  size);
}

void Simulator::clock_read() {
    if (!Session::follows_timers() || is_inside_runtime() || !session.timers.wants_readings())
        return;
    const std::scoped_lock lock(mutex);
    const InsideRuntime inside;
    session.timers.clock_read();
}

void Simulator::reset_device(LineId line) {
    device_ = device_->shut_down(line);
    modules.reset();
    graphs.captures.clear();
}

void Simulator::report_leaks() {
    for (auto& [base, region] : hardware_.memory.regions()) {
        if (graphs.is_only_reserved(base)) continue;
        if (region.freed || region.allocated_at == 0 || std::exchange(region.reported_leaked, true))
            continue;
        session.log.report(
            {Kind::leak, region.allocated_at, 0, Severity::warning},
            {fmt::format("The {} allocated here{} {} never freed.", counted(region.size, "byte"),
                         region.name.empty() ? "" : " for " + region.name,
                         region.size == 1 ? "was" : "were")});
    }
}

}  // namespace cudalab::sim

extern "C" cudalab::sim::Control* cudalab_simulator_control() {
    return &cudalab::sim::Simulator::instance();
}
