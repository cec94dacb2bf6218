/// @file
/// Passes arguments and results, along with whether they are set.
///
/// Unoptimised code calls a function for every intrinsic, so this must be cheap. A parameter that
/// is only ever read and written whole lives in a register, and any other in the frame's bytes.
#pragma once

#include "simulator/machine/warp.hpp"

namespace cudalab::sim {

/// Replaces the no_register of each parameter that fits one, and adds to Routine::register_count.
void give_registers_to_parameters(Routine& routine, const ptx::Module& module);

/// Gives some lanes the same value for a kernel's parameter.
void set_parameter(Frame& frame, const ptx::Variable& parameter, const void* value, LaneMask lanes);

/// Copies an argument or result between frames.
void pass_value(const Frame& from, const ptx::Variable& source, Frame& to,
                const ptx::Variable& destination, LaneMask lanes);

}  // namespace cudalab::sim
