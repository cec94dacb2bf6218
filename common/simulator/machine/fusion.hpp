/// @file
/// Fuses a series of arithmetic Ops into one block, without the moves and constant work of `-G`.
///
/// Arithmetic on values that are all set announces nothing, so only its results can be seen. If an
/// input is unset, the Ops run one by one, and report it.
#pragma once

#include "simulator/machine/execution.hpp"

namespace cudalab::sim {

/// Gives a FusedBlock to each Op at which one starts.
void fuse_arithmetic(Routine& routine);

/// Computes a fused block's results, and keeps the registers of the frame's other lanes.
void run_steps_in_some_lanes(const ExecutionState& execution, const FusedBlock& fused);

/// Runs a fused block in the focused lanes, or returns false if one of its inputs holds no value.
[[gnu::always_inline]] inline bool run_fused(const ExecutionState& execution,
                                             const FusedBlock& fused) {
    Frame& frame = *execution.frame;
    const LaneMask lanes = execution.lanes;
    for (const std::uint32_t input : fused.inputs) {
        if ((frame.unset[input].lanes & lanes) != 0) return false;
    }

    WarpRegister* registers = frame.registers.data();
    if (lanes == frame.lanes) {
        for (const FusedBlock::Step& step : fused.steps)
            step.compute(registers[step.output], execution.banks(), step.inputs.data());
    } else {
        run_steps_in_some_lanes(execution, fused);
    }
    for (const std::uint32_t output : fused.outputs) frame.unset[output].lanes &= ~lanes;
    execution.hardware.steps += fused.length;
    return true;
}

}  // namespace cudalab::sim
