/// @file
/// A forked copy of the program, which runs one launch as far as the debugger asks. It runs no host
/// code, and never goes back: to go back, the debugger asks an earlier one for a copy.
#pragma once

#include <chrono>

#include "debugger/connection.hpp"
#include "debugger/engine/triggers.hpp"
#include "simulator/machine/grid.hpp"
#include "simulator/machine/step_observer.hpp"

namespace cudalab::debugger {

/// It is not open if the debugger has gone.
Connection connect_to_debugger();

class Replica : public sim::InstructionObserver {
public:
    Replica(Connection connection, Moment moment)
        : connection_(std::move(connection)), moment_(std::move(moment)) {}

    /// The process ends when the debugger hangs up.
    [[noreturn]] void run(sim::Grid& grid);

    void starting(const sim::ExecutionState& execution, const sim::Op& op) override;
    void accessed(const sim::Access& access) override;
    void block_finished(std::uint64_t block, std::span<const sim::Region> shared) override;

private:
    void offer_op();
    bool should_pause();
    /// Answers questions until one is a search.
    void pause();
    bool begin_search(const Search& search);
    /// Returns true in the copy.
    bool copy();
    /// Leaves a copy behind now and then, so that no step back has far to run.
    void look_up_from_work();

    Connection connection_;
    Moment moment_;
    std::optional<Catch> caught_;  ///< Set during a search.
    Triggers triggers_;
    std::optional<Time> interrupted_at_;
    std::chrono::nanoseconds last_copied_{};
    std::chrono::nanoseconds copying_time_{};
};

}  // namespace cudalab::debugger
