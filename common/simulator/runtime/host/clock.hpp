/// @file
/// Keeps the program's own time apart from the simulator's, for its limit and for events.
#pragma once

#include <chrono>
#include <functional>

namespace cudalab::sim {

/// The host's own work and sleep so far. Gaps of under a millisecond are left out, so that a
/// program that only queues work measures the same time in every run.
std::chrono::nanoseconds host_time();

/// Raises SIGPROF once host code has used this much processor time. 0 means never.
void set_host_timer(double seconds);

/// While one lives, time is the simulator's own, and is not charged to host code.
struct InsideRuntime {
    InsideRuntime();
    ~InsideRuntime();
    InsideRuntime(const InsideRuntime&) = delete;
    InsideRuntime& operator=(const InsideRuntime&) = delete;
};

/// Runs the program's own code from inside the runtime, and on the host's clock.
void run_host_function(const std::function<void()>& function);
bool is_in_host_function();

}  // namespace cudalab::sim
