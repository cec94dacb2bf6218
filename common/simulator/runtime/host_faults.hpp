/// @file
/// Explains host code that crashes or never returns.
#pragma once

#include <functional>
#include <string>

#include "simulator/machine/source_lines.hpp"

namespace cudalab::sim {

/// Catches fatal signals, and allows host code this much processor time. 0 lifts the limit.
void watch_host(double seconds);

/// Reports that host code has met a limit: as a `timeout` if it shows no sign of ending, and
/// otherwise as `unsupported`.
/// @param option The one that raises the limit.
void report_host_limit(LineId line, const std::string& message, const char* option);

/// Stops the host's clock while it lives, so that the simulator's own work is not charged to it.
class HostClockPause {
public:
    HostClockPause();
    ~HostClockPause();
    HostClockPause(const HostClockPause&) = delete;
    HostClockPause& operator=(const HostClockPause&) = delete;
};

/// Runs the program's own code from inside such a pause.
void run_on_host_clock(const std::function<void()>& function);

}  // namespace cudalab::sim
