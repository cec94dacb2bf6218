/// @file
/// Says what a shuffle is about to pass between lanes.
#pragma once

#include "simulator/machine/execution.hpp"
#include "simulator/recorder/values.hpp"

namespace cudalab::sim::picture {

/// Call it from Observer::met_in_warp.
/// @return Nothing if the lanes met for something else.
std::optional<Shuffle> shuffle_of(const ExecutionState& execution, LaneMask mask,
                                  ValueTable& table);

}  // namespace cudalab::sim::picture
