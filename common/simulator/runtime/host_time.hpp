/// @file
/// Measures the time that host code spends between calls of the runtime, which events count too.
#pragma once

#include <chrono>

namespace cudalab::sim {

/// The host's own work and sleep so far. Gaps of under a millisecond are left out, so that a
/// program that only queues work measures the same time in every run.
std::chrono::nanoseconds host_time();

/// Marks the stretch of a thread's time that is the simulator's own.
/// @{
void enter_runtime();
void leave_runtime();
/// @}

/// The same, for as long as it lives.
struct InsideRuntime {
    InsideRuntime() { enter_runtime(); }
    ~InsideRuntime() { leave_runtime(); }
    InsideRuntime(const InsideRuntime&) = delete;
    InsideRuntime& operator=(const InsideRuntime&) = delete;
};

}  // namespace cudalab::sim
