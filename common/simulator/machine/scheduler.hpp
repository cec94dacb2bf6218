/// @file
/// Runs a launch: its blocks and warps, in a seeded order that is never simply ascending.
#pragma once

#include "simulator/machine/execution.hpp"

namespace cudalab::sim {

/// @param arguments A pointer to each of the kernel's arguments, as `cudaLaunchKernel` takes them.
Outcome run_launch(Hardware& hardware, Program& program, const ptx::Function& kernel, Launch launch,
                   void** arguments);

}  // namespace cudalab::sim
