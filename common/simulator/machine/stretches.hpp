/// @file
/// Runs a stretch of arithmetic in one go, without the moves and constant work that `-G` leaves in.
///
/// Arithmetic on values that are all set announces nothing, so only its results can be seen. If an
/// input is unset, the Ops run one by one, and report it.
#pragma once

#include "simulator/machine/execution.hpp"

namespace cudalab::sim {

/// Gives a Stretch to each Op at which one starts.
void find_stretches(Routine& routine);

/// Computes a stretch's results, and keeps the registers of the frame's other lanes.
void run_steps_in_some_lanes(const Execution& execution, const Stretch& stretch);

/// Runs a stretch in the focused lanes, or returns false if one of its inputs holds no value.
[[gnu::always_inline]] inline bool run_stretch(const Execution& execution, const Stretch& stretch) {
    Frame& frame = *execution.frame;
    const LaneMask lanes = execution.lanes;
    for (const std::uint32_t input : stretch.inputs) {
        if ((frame.unset[input].lanes & lanes) != 0) return false;
    }

    Row* registers = frame.registers.data();
    if (lanes == frame.lanes) {
        for (const Stretch::Step& step : stretch.steps)
            step.compute(registers[step.output], execution.banks(), step.inputs.data());
    } else {
        run_steps_in_some_lanes(execution, stretch);
    }
    for (const std::uint32_t output : stretch.outputs) frame.unset[output].lanes &= ~lanes;
    execution.hardware.steps += stretch.length;
    return true;
}

}  // namespace cudalab::sim
