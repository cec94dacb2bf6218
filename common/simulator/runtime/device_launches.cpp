// How the device runs a kernel: in full, from its memory of an equal launch, or as a sample.
#include "simulator/checkers/naming.hpp"
#include "simulator/profiler/cost_counter.hpp"
#include "simulator/runtime/device.hpp"
#include "simulator/runtime/launch_hook.hpp"
#include "simulator/runtime/long_runs/long_launch.hpp"

namespace cudalab::sim {
namespace {

LaunchHook* launch_hook = nullptr;

/// Notices what a launch does that neither its footprints nor its findings show.
struct SideEffects final : RareEventObserver {
    void printed(const Print& /*print*/) override { has_any = true; }
    void strayed(const StrayAccess& /*access*/) override { has_any = true; }

    bool has_any = false;
};

std::uint64_t reports_in(const FindingLog& log) {
    std::uint64_t reports = 0;
    for (const FindingLog::Entry& entry : log.entries()) reports += entry.count;
    return reports;
}

/// Starts the sampling, if the launches still to come do not fit the limits.
void look_ahead(Session& session, LineId line, bool is_repeat) {
    const Pacing& pacing = session.pacing;
    const Settings& settings = session.settings;
    if (session.is_profiling() || session.sampler.has_started() || pacing.is_near_limit()) return;
    const std::optional<HostLoop::Forecast> loop = session.host_loop.take_forecast();
    if (loop && !(loop->is_first_guess && is_repeat) &&
        (!loop->may_end_early || pacing.steps_done() >= settings.step_limit / 8)) {
        const bool lacks_steps = loop->steps > pacing.steps_left();
        if (lacks_steps || loop->calls > settings.call_limit - pacing.calls()) {
            return session.sampler.start(
                compose("this loop has {} more iterations, which need {} {}, and the limit is {}",
                        roughly(loop->iterations), roughly(lacks_steps ? loop->steps : loop->calls),
                        lacks_steps ? "steps" : "CUDA calls",
                        roughly(lacks_steps ? settings.step_limit : settings.call_limit)),
                loop->line);
        }
    }
    if (pacing.steps_left() < settings.step_limit / 32) {
        session.sampler.start(
            compose("its launches came near the limit of {} steps", roughly(settings.step_limit)),
            line);
    }
}

}  // namespace

void set_launch_hook(LaunchHook& hook) {
    launch_hook = &hook;
}

Outcome Device::run_kernel(const KernelLaunch& launch, const Submission& submission) {
    if (!session_.settings.whole_program) return simulate(launch, submission).first;
    Pacing& pacing = session_.pacing;
    pacing.latest_kernel = launch.kernel->name;
    // A picture counts the accesses of every launch, and a grid's barrier is a hidden input.
    const bool may_repeat = launch_hook == nullptr && !session_.settings.draws &&
                            !launch.is_cooperative && !session_.sampler.has_started() &&
                            session_.trace.uncomputed_from == 0;
    const bool is_reference = session_.settings.is_reference;
    const LaunchEffects* known = may_repeat ? repeats_.recall(launch, !is_reference) : nullptr;
    look_ahead(session_, submission.line, known != nullptr);
    LaunchRecord& record = session_.trace.launches.back();
    if (known != nullptr) {
        pacing.refund(known->steps -
                      std::min(known->steps, repeats_.bytes_handled() / bytes_per_step));
        // The reference mode runs it, but pays the same, so that it meets the limit no sooner.
        if (is_reference) return simulate(launch, submission).first;
        hardware.steps += known->steps;
        queued_.footprints() = known->footprints;
        const Location location = record.location;
        record = known->record;
        record.location = location;
        return Outcome::finished;
    }

    const std::uint64_t first_step = hardware.steps;
    const std::uint64_t reports = reports_in(session_.log);
    const auto [outcome, has_side_effects] = simulate(launch, submission);
    if (may_repeat && outcome == Outcome::finished && !has_side_effects && !queued_.may_signal() &&
        !session_.sampler.has_started() && reports_in(session_.log) == reports)
        repeats_.remember(launch, {queued_.footprints(), hardware.steps - first_step, record});
    return outcome;
}

std::pair<Outcome, bool> Device::simulate(const KernelLaunch& launch,
                                          const Submission& submission) {
    const LineId line = submission.line;
    Sampler& sampler = session_.sampler;
    const std::uint64_t allowance = sampler.allowance_for(launch, line);
    if (allowance == 0) {
        sampler.note_skipped();
        return {Outcome::finished, false};
    }
    const Kernel& kernel = *launch.kernel;
    std::vector<void*> arguments;
    arguments.reserve(launch.arguments.size());
    for (const auto& bytes : launch.arguments)
        arguments.push_back(const_cast<std::uint8_t*>(bytes.data()));
    const auto number = static_cast<std::uint32_t>(session_.trace.launch_count);
    SideEffects side_effects;
    Grid grid(hardware,
              {kernel.name, launch.shape, line, kernel.program, kernel.function, number,
               launch.is_cooperative ? grid_workspace_of(submission.stream) : 0},
              arguments.data());
    prints.add_to(grid);
    const Settings& settings = session_.settings;
    if (!settings.counts_traffic || settings.whole_program) grid.add(queued_);
    grid.add(side_effects);
    ProgressWatch& watch = session_.add_observers(grid);

    const std::optional<KernelResources> resources =
        settings.counts_costs ? session_.registers.of_any(kernel) : std::nullopt;
    if (settings.counts_costs) session_.trace.launches.back().symbol = kernel.function->name;
    if (session_.is_profiling()) {
        const Outcome outcome = session_.profiling.run(grid, launch.arguments, watch, resources);
        return {outcome, side_effects.has_any};
    }
    std::optional<CostCounter> counter;
    if (settings.counts_costs) grid.add(counter.emplace(grid.launch(), hardware.card, resources));

    if (launch_hook != nullptr) launch_hook->starting(grid, launch);
    LongLaunch in_intervals(grid, hardware, watch, session_.pacing, sampler, session_.lines);
    const Outcome outcome = !settings.whole_program ? grid.finish()
                            : sampler.has_started() ? in_intervals.run_sample(allowance)
                                                    : in_intervals.run();
    if (launch_hook != nullptr) launch_hook->finished();
    LaunchRecord& record = session_.trace.launches.back();
    record.read_active_mask = grid.read_active_mask();
    if (counter && outcome == Outcome::finished) record.costs = counter->costs();
    return {outcome, side_effects.has_any};
}

}  // namespace cudalab::sim
