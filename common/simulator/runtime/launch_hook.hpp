/// @file
/// How a library that is loaded beside the simulator, such as the debugger's, hears of launches.
#pragma once

#include "simulator/machine/grid.hpp"
#include "simulator/runtime/command.hpp"

namespace cudalab::sim {

class LaunchHook {
public:
    virtual ~LaunchHook() = default;

    /// The grid has all of its observers, and has not begun.
    virtual void starting(Grid& grid, const KernelLaunch& launch) = 0;
    virtual void finished() = 0;
};

/// From then on, no launch is spared for being a repeat.
void set_launch_hook(LaunchHook& hook);

}  // namespace cudalab::sim
