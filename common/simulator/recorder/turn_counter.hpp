/// @file
/// Counts the turns that each thread has made of the learner's loops.
#pragma once

#include "simulator/checkers/loops.hpp"
#include "simulator/machine/execution.hpp"
#include "simulator/recorder/recording.hpp"

namespace cudalab::sim::picture {

class TurnCounter {
public:
    /// Call it before each Op.
    /// @return Whether the Op is the first of a turn.
    bool starting(const ExecutionState& execution, const Op& op);
    void block_finished(std::uint64_t block) { blocks_.erase(block); }

    /// Where the focused lanes are, given the Op that they are at.
    LoopTurns turns_at(const ExecutionState& execution, const Op& op);

private:
    struct RoutineLoops {
        std::vector<const Loop*> loops;  ///< The learner's, outermost first.
        /// For each Op, the loops whose header it is or can lead to.
        std::vector<std::vector<const Loop*>> nearby;
    };
    struct Count {
        LaneMask coming_round = 0;  ///< The lanes that will reach the header from inside.
        std::array<std::uint32_t, warp_size> turns{};
    };
    /// By a warp's first thread, the depth of its call, and the loop.
    using Counts = std::map<std::tuple<ThreadId, std::uint32_t, const Loop*>, Count>;

    const RoutineLoops& loops_of(const Routine& routine);
    Count& count_of(const Warp& warp, const Frame& frame, const Loop* loop);

    LoopCache cache_;
    std::map<const Routine*, RoutineLoops> routines_;
    std::pair<const Routine*, const RoutineLoops*> latest_{};
    std::map<std::uint64_t, Counts> blocks_;
};

}  // namespace cudalab::sim::picture
