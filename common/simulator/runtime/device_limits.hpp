/// @file
/// The limits that a program can set on the device: its stacks, its heap and its printf buffer.
#pragma once

#include "simulator/runtime/simulator.hpp"

namespace cudalab::sim {

/// Gives each limit its default, and lets the program set it again.
void reset_limits(Simulator& simulator);

}  // namespace cudalab::sim
