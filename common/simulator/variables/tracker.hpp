/// @file
/// Follows a launch as its source would tell it: which lanes reach which line, and what they
/// assign to the variables that live in registers.
#pragma once

#include "simulator/machine/execution.hpp"
#include "simulator/variables/symbols.hpp"

namespace cudalab::sim::variables {

/// Some lanes are about to run a line of the learner's.
struct LineStop {
    LineId line = 0;
    LaneMask lanes = 0;
    LaneMask returned =
        0;                 ///< Of those: the ones that were on it before, and are back from a call.
    LaneMask entered = 0;  ///< Of those: the ones for which it is the first line of a call.
    std::uint32_t level = 0;  ///< Higher in a callee than in its caller, inlined or not.
};

class Tracker {
public:
    /// A variable's latest value in each lane.
    struct Copy {
        WarpRegister values{};
        LaneMask set = 0;
    };

    struct FrameState {
        const FunctionSource* source = nullptr;
        std::vector<Copy> copies;  ///< One for each of the function's variables.
        /// Each lane's line, for each depth of inlining. The last row marks a real call.
        std::vector<std::array<LineId, warp_size>> lines;
        LineStop latest;  ///< Of the latest Op that had a line.
    };

    explicit Tracker(Symbols& symbols) : symbols(symbols) {}

    /// Call it as InstructionObserver::starting, for every Op of each warp that is to be read.
    /// @return Null, unless some lanes reach a line with it.
    const LineStop* starting(const ExecutionState& execution, const Op& op);

    /// The Op that is about to run, and what the source says of it. That is null in a library.
    /// @{
    const Op& op() const { return *op_; }
    const OpSource* op_source() const { return op_source_; }
    /// @}
    /// Null for a frame that has yet to run its first Op.
    const FrameState* state_of(const Frame& frame) const;

    Symbols& symbols;
    /// The kernel's arguments. With them, its parameters can be read where no thread is running.
    std::vector<Bytes> arguments;

private:
    void change_frame(const ExecutionState& execution);
    const LineStop* reach_line(const LineStop& here, std::uint32_t calls);

    std::unordered_map<const Frame*, FrameState> states_;
    const Frame* frame_ = nullptr;
    FrameState* state_ = nullptr;
    const Op* op_ = nullptr;
    const OpSource* op_source_ = nullptr;
    LineStop stop_;
};

}  // namespace cudalab::sim::variables
