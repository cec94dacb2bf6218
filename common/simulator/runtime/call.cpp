#include "simulator/runtime/call.hpp"

#include <fmt/format.h>

#include <cudalab/check/causes.hpp>

#include "simulator/limits.hpp"
#include "simulator/machine/step_observer.hpp"
#include "simulator/runtime/host_faults.hpp"
#include "simulator/runtime/host_progress.hpp"
#include "simulator/runtime/host_time.hpp"
#include "simulator/runtime/tracing.hpp"
#include "simulator/wording.hpp"

namespace cudalab::sim {
namespace {

/// Counts the call, and returns the error that the test wants from it.
cudaError_t injected_error(Simulator& simulator, const std::string& name) {
    ++simulator.call_counts[name];
    ++simulator.call_counts[""];
    for (const Injection& injection : simulator.settings.injections) {
        const bool names_it = injection.call.empty() || injection.call == name;
        if (names_it && (injection.occurrence == 0 ||
                         injection.occurrence == simulator.call_counts[injection.call])) {
            return static_cast<cudaError_t>(injection.error);
        }
    }
    return cudaSuccess;
}

/// Returns what the program sees now.
cudaError_t inject(Simulator& simulator, std::string_view name, cudaError_t error) {
    if (!is_sticky(error)) return error;
    simulator.pending_fault = error;
    return name == launch_call ? cudaSuccess : simulator.synchronise();
}

cudaError_t run_within_memory(Call& call, const std::function<cudaError_t(Call&)>& body) {
    // Given up when memory runs out, so that there is room to say so.
    static auto reserve = std::make_unique_for_overwrite<char[]>(std::size_t{64} << 20);
    try {
        return body(call);
    } catch (const std::bad_alloc&) {
        reserve.reset();
        call.simulator.log.report(
            {Kind::unsupported, call.line},
            {.message = "The program needs more than its limit on memory.",
             .advice = limit_advice(call.simulator.settings.whole_program, "--max-memory")});
        call.simulator.give_up();
    }
}

/// Has the host stepped shortly before a limit, to see whether a loop of its own is the cause.
void watch_host_near_limits(const Call& call) {
    constexpr std::uint64_t watched_calls = 200;
    Simulator& simulator = call.simulator;
    const std::uint64_t limit = simulator.settings.call_limit;
    const bool is_near = simulator.calls_made + 1 >= limit - std::min(limit / 2, watched_calls) ||
                         simulator.hardware.steps > first_watched_step(simulator.hardware);
    if (is_near) host_progress::begin();

    // In `do { launch; copy } while (changed)`, it is the kernel that makes the progress.
    static bool has_launched = false;
    static bool sees_results = false;
    if (!host_progress::is_stepping()) {
        has_launched = sees_results = false;
        return;
    }
    const auto host_can_read = [](const auto& entry) {
        return entry.second.host_can_reach() && !entry.second.freed;
    };
    has_launched |= std::string_view(call.name) == launch_call;
    sees_results |= std::string_view(call.name).starts_with("cudaMemcpy") ||
                    std::ranges::any_of(simulator.hardware.memory.regions(), host_can_read);
    if (has_launched && sees_results) host_progress::abandon();
}

void record(Call& call, cudaError_t result, bool injected, const StreamClock& known_before) {
    Simulator& simulator = call.simulator;
    call.traced.name = call.name;
    call.traced.result = result;
    call.traced.injected = injected;
    call.traced.location = simulator.lines[call.line];
    if (simulator.timeline.host != known_before)
        call.traced.waited_for = steps_of(simulator.timeline.host);
    trace_call(simulator, std::move(call.traced));
    watch_host_near_limits(call);
    if (++simulator.calls_made < simulator.settings.call_limit) return;
    report_host_limit(call.line,
                      fmt::format("Host code had made {} CUDA calls and was still going.",
                                  simulator.settings.call_limit),
                      "--max-calls");
    simulator.give_up();
}

}  // namespace

cudaError_t Call::mistake(cudaError_t error, Kind kind,
                          const FindingLog::Description& description) const {
    simulator.log.report({kind, line}, description);
    return error;
}

cudaError_t Call::failure(cudaError_t error, const std::string& reason) const {
    simulator.log.report(
        {Kind::failed_call, line, error, Severity::warning},
        {fmt::format("{} failed with {}: {}.", name, cudaGetErrorName(error), reason)});
    return error;
}

cudaError_t Call::bad_flags(unsigned flags) const {
    return failure(cudaErrorInvalidValue,
                   fmt::format("{} is not a valid value for its flags", flags));
}

void Call::unsupported(const std::string& feature) const {
    simulator.log.report({Kind::unsupported, line}, {not_covered(feature)});
    simulator.give_up();
}

cudaError_t Call::with_event(cudaEvent_t handle, const std::function<cudaError_t(Event&)>& use) {
    Event* event = simulator.timeline.find(handle);
    if (event != nullptr) traced.event = id_of(handle);
    if (simulator.timeline.was_reset(handle))
        return failure(cudaErrorContextIsDestroyed, "cudaDeviceReset destroyed the event");
    return event != nullptr ? use(*event)
                            : failure(cudaErrorInvalidResourceHandle,
                                      "the event was never created, or is already destroyed");
}

cudaError_t Call::with_kernel(const void* stub,
                              const std::function<cudaError_t(Kernel&)>& use) const {
    const auto found = simulator.kernels.find(stub);
    if (found == simulator.kernels.end())
        return failure(cudaErrorInvalidDeviceFunction, "the function is not a kernel");
    Kernel& kernel = found->second;
    if (kernel.function != nullptr) return use(kernel);
    unsupported(
        fmt::format("the device code of {} ({})", kernel.name,
                    kernel.load_problem.empty() ? "it has no readable PTX" : kernel.load_problem));
}

const StreamClock& Call::step(Stream& stream, Role role) {
    traced.role = role;
    traced.after = steps_of(simulator.timeline.advance(stream));
    return stream.clock;
}

void Call::queue(Stream& stream, Role role, std::string what, const std::function<void()>& work) {
    simulator.queued.start({std::move(what), line, stream.id, step(stream, role),
                            simulator.timeline.last_wait_of(stream)});
    simulator.pages.work_starts();
    work();
    simulator.pages.work_queued(simulator.queued.finish());
    if (simulator.queued.is_crowded()) simulator.queued.merge(simulator.timeline.clocks());
}

cudaError_t on_stream(const char* name, cudaStream_t handle,
                      const std::function<cudaError_t(Call&, Stream&)>& body,
                      std::optional<LineId> line) {
    const auto find_and_run = [&](Call& call) {
        Stream* stream = call.simulator.timeline.find(handle);
        if (stream != nullptr) call.traced.stream = static_cast<int>(stream->id);
        if (call.simulator.timeline.was_reset(handle))
            return call.failure(cudaErrorContextIsDestroyed,
                                "cudaDeviceReset destroyed the stream");
        return stream != nullptr
                   ? body(call, *stream)
                   : call.failure(cudaErrorInvalidResourceHandle,
                                  "the stream was never created, or is already destroyed");
    };
    return run_call(name, Needs::context, find_and_run, line);
}

cudaError_t& last_error() {
    thread_local cudaError_t error = cudaSuccess;
    return error;
}

cudaError_t run_call(const char* name, Needs needs, const std::function<cudaError_t(Call&)>& body,
                     std::optional<LineId> line) {
    Simulator& simulator = Simulator::instance();
    const std::scoped_lock lock(simulator.mutex);
    const HostClockPause pause;
    const InsideRuntime inside;
    Call call(simulator, name, line ? *line : simulator.current_line());
    const StreamClock known_before = simulator.timeline.host;

    const cudaError_t injected = simulator.recording && needs != Needs::nothing
                                     ? injected_error(simulator, name)
                                     : cudaSuccess;
    cudaError_t result = cudaSuccess;
    if (needs == Needs::context && simulator.sticky_error != cudaSuccess) {
        result = simulator.sticky_error;
    } else if (needs == Needs::context && simulator.in_callback) {
        result = call.mistake(
            cudaErrorNotPermitted, Kind::failed_call,
            {fmt::format("{} was called from a stream's host function, which must not call CUDA.",
                         name)});
    } else {
        result = injected != cudaSuccess ? inject(simulator, name, injected)
                                         : run_within_memory(call, body);
    }
    // Not being ready is an answer, and no failure.
    if (result != cudaSuccess && result != cudaErrorNotReady && needs != Needs::nothing)
        last_error() = result;
    if (simulator.recording) record(call, result, injected != cudaSuccess, known_before);
    return result;
}

}  // namespace cudalab::sim
