/// @file
/// A launch as it stands between two Ops.
#pragma once

#include "debugger/engine/history.hpp"
#include "simulator/checkers/finding_log.hpp"
#include "simulator/variables/thread_view.hpp"

namespace cudalab::debugger {

/// An Op that has run.
struct PastOp {
    const sim::Op* op = nullptr;
    const sim::Frame* frame = nullptr;
    sim::Actors actors;

    static PastOp of(const sim::ExecutionState& execution, const sim::Op& op) {
        return {&op, execution.frame, execution.actors(op, execution.lanes)};
    }
};

struct Moment {
    const sim::Launch& launch;
    const sim::FindingLog& log;
    sim::variables::Tracker tracker;
    const sim::ExecutionState* execution = nullptr;  ///< Null until the first Op.
    Time time = 0;
    bool has_ended = false;
    const LineStop* stop = nullptr;  ///< If the next Op starts a line.
    PastOp previous;
    History history;

    Line line(sim::LineId id) const { return log.lines()[id]; }
    ThreadId warp() const { return execution->warp->first_thread; }
    std::uint64_t block_of(ThreadId thread) const { return thread / launch.shape.block.count(); }
    unsigned lane_of(ThreadId thread) const {
        return thread % launch.shape.block.count() % sim::warp_size;
    }
    /// The thread's bit, if it is one of these.
    Lanes lane_among(const sim::Actors& actors, ThreadId thread) const {
        return actors.first_thread == thread - lane_of(thread)
                   ? actors.lanes & sim::lane_bit(lane_of(thread))
                   : 0;
    }
    /// @param lane Of the running warp. It is ignored once the launch has ended.
    sim::variables::ThreadView view(std::optional<unsigned> lane) const {
        return {tracker, *execution, has_ended ? std::nullopt : lane};
    }
};

}  // namespace cudalab::debugger
