/// @file
/// What is recorded between Control::begin and Control::end: the findings and the trace.
#pragma once

#include "simulator/checkers/array_watcher.hpp"
#include "simulator/checkers/checkers.hpp"
#include "simulator/runtime/host/clock.hpp"
#include "simulator/runtime/host/lines.hpp"
#include "simulator/runtime/host/timers.hpp"
#include "simulator/runtime/long_runs/host_loop.hpp"
#include "simulator/runtime/long_runs/profiling.hpp"
#include "simulator/runtime/long_runs/sampler.hpp"
#include "simulator/runtime/pitches.hpp"
#include "simulator/runtime/registers.hpp"
#include "simulator/runtime/timeline.hpp"
#include "simulator/runtime/unwritten_results.hpp"
#include "simulator/runtime/variable_names.hpp"

namespace cudalab::sim {

namespace picture {
class Recorder;
}

class Session {
public:
    explicit Session(Hardware& hardware);
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    void begin(const Settings& new_settings, std::function<void(const Trace&)> on_fatal);
    Trace end();
    bool is_recording() const { return is_recording_; }

    /// Whether `profiling` runs the launches.
    bool is_profiling() const {
        return settings.counts_costs && settings.whole_program && !settings.draws;
    }
    /// Whether the recording ends with the process. So it does for a program under test, which is
    /// otherwise traced in full like any call. Only the runner of programs has this hook.
    bool runs_main() const { return settings.whole_program || hooks.withhold_files != nullptr; }

    /// Whether `timers` hears of this thread. It must be the main one of a whole program.
    static bool follows_timers();
    static void stop_following_timers();

    /// Hands the trace to whoever began the recording, for a process that cannot go on.
    void end_fatally(LineId crash_line = 0);
    /// Ends the process, after a finding has said why.
    [[noreturn]] void give_up();

    /// For a launch that was abandoned. If later work could have ended its loop, the host goes on
    /// for a moment, to show whether it queues any. Nothing else is checked meanwhile.
    /// @return False if there is no such doubt.
    bool doubt_endless_kernel();
    /// The host now waits for that kernel, or exits. Unless it has touched the kernel's memory, or
    /// has another thread, the `timeout` stands. In any other ending, it is not judged.
    void confirm_endless_kernel();

    /// The line of the learner's that is running, if a recording is under way.
    LineId current_line() { return is_recording_ ? host_lines.current() : 0; }
    /// Gives the latest launch in the trace the observers that the settings ask for.
    /// @return See Checkers::add_to.
    ProgressWatch& add_observers(Grid& grid);
    /// For the latest launch, once it has ended. See Trace::launches.
    void fold_launch(LineId line);
    /// Ends a program that has been sampled, because no more of it can be checked.
    [[noreturn]] void stop_sampling(LineId line);

    /// One end of a transfer, or an allocation. `region` is null for ordinary host memory.
    Endpoint endpoint_of(const Region* region, Address address) const;
    /// Adds a finished call to the trace. Of a whole program's, only the first that bear on the
    /// order of work are kept.
    void trace_call(ApiCall call, const Timeline& timeline);

    Settings settings;
    Trace trace;
    SourceLines lines;
    HostLines host_lines{lines};
    VariableNames names{lines, settings};
    FindingLog log{lines};
    ArrayWatcher array_watcher;
    Pacing pacing;
    Sampler sampler;
    HostLoop host_loop;
    HostHooks hooks;
    Profiling profiling;
    RegisterCounts registers{settings, trace};
    UnwrittenResults unwritten{log, host_lines, hooks};
    Pitches pitches{log};
    Timers timers{log, host_lines, names};

private:
    void name_handle(std::map<int, std::string>& taken, int id, const std::string& noun,
                     LineId created_at);

    void settle_doubt();

    /// See doubt_endless_kernel().
    struct Doubt {
        Doubt(std::size_t findings, double host_seconds)
            : findings(findings), limit(host_seconds) {}

        std::size_t findings;  ///< How many the log held.
        WaitLimit limit;
        bool is_confirmed = false;
    };

    bool is_recording_ = false;
    std::optional<Doubt> doubt_;
    std::map<std::tuple<std::string, Shape, LineId, long>, std::size_t> folded_launches_;
    std::function<void(const Trace&)> on_fatal_;
    Checkers checkers_;
    std::unique_ptr<picture::Recorder> recorder_;  ///< Null unless Settings::draws.
};

}  // namespace cudalab::sim
