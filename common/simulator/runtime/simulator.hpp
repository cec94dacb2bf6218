/// @file
/// The state behind the CUDA runtime API: one simulated device, and what is being recorded.
#pragma once

#include <cuda_runtime_api.h>

#include <mutex>

#include "simulator/card.hpp"
#include "simulator/checkers/provenance.hpp"
#include "simulator/checkers/traffic_counter.hpp"
#include "simulator/checkers/workload_counter.hpp"
#include "simulator/machine/execution.hpp"
#include "simulator/runtime/host_lines.hpp"
#include "simulator/runtime/host_pages.hpp"
#include "simulator/runtime/print_buffer.hpp"
#include "simulator/runtime/timeline.hpp"

namespace cudalab::sim {

/// A kernel that a program has registered.
struct Kernel {
    Program* program = nullptr;  ///< Null if its module could not be loaded.
    const ptx::Function* function = nullptr;
    std::string name;
    std::string load_problem;
    std::uint64_t shared_limit = simulated_card.shared_bytes_per_block;
    std::optional<std::uint64_t> known_shared_bytes;
    bool was_launched = false;  ///< Since the last reset.

    std::uint64_t most_threads() const {
        return function->max_threads != 0 ? function->max_threads
                                          : simulated_card.threads_per_block;
    }
    std::uint64_t static_shared_bytes() {
        if (!known_shared_bytes) known_shared_bytes = program->static_shared_bytes(*function);
        return *known_shared_bytes;
    }
};

namespace picture {
class Recorder;
}

class Simulator : public Control {
public:
    /// Never destroyed, since programs call CUDA from their own static destructors.
    static Simulator& instance();

    void begin(Settings new_settings, std::function<void(const Trace&)> last_words) override;
    Trace end() override;

    /// Hands the trace to whoever began the recording, for a process that cannot go on.
    void say_last_words(LineId crash_line = 0);
    /// Ends the process, after a finding has said why.
    [[noreturn]] void give_up();
    /// Waits for some of the device's work. Output appears, and so does a kernel's fault.
    cudaError_t wait_for(const StreamClock& clock);
    cudaError_t synchronise() { return wait_for(timeline.everything()); }
    /// Frees an allocation.
    void free(Region& region, LineId line);
    /// Takes back memory that the host registered.
    void unregister(const Region& region);
    /// The line of the learner's that is running, if a recording is under way.
    LineId current_line() { return recording ? host_lines.current() : 0; }

    std::recursive_mutex mutex;
    Settings settings;
    bool recording = false;
    Trace trace;
    std::uint64_t calls_made = 0;
    std::map<std::string, int> call_counts;  ///< Of calls that can fail; "" counts them all.

    SourceLines lines;
    HostLines host_lines{lines};
    FindingLog log{lines};
    Hardware hardware;
    Provenance provenance{hardware.memory, lines};
    PrintBuffer prints{log, trace, settings};
    Timeline timeline;
    QueuedWork queued{log};
    HostPages pages{queued, log, host_lines};
    std::vector<Program*> programs;
    std::map<cudaLimit, std::size_t> other_limits;  ///< Those set that change nothing here.
    bool in_callback = false;
    std::map<const void*, Kernel> kernels;   ///< By the address of the host's stub.
    std::map<const void*, Region*> symbols;  ///< By the address of the host's stand-in.

    cudaError_t pending_fault = cudaSuccess;  ///< A kernel's, that the host has not yet seen.
    cudaError_t sticky_error = cudaSuccess;

private:
    Simulator();
    void choose_observers();
    void report_leaks();
    Trace take_trace();

    std::vector<std::unique_ptr<Observer>> checkers_;
    std::unique_ptr<Observer> stop_checker_;
    TrafficCounter traffic_{trace};
    std::shared_ptr<picture::Recorder> recorder_;  ///< Null unless Settings::draws.
    WorkloadCounter workload_{trace};
    std::function<void(const Trace&)> last_words_;
};

}  // namespace cudalab::sim
