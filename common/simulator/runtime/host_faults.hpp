/// @file
/// Explains host code that crashes or never returns.
#pragma once

#include <sys/time.h>

namespace cudalab::sim {

/// Catches fatal signals, and allows host code this much processor time. 0 lifts the limit.
void watch_host(double seconds);

/// Stops the host's clock while it lives, so that the simulator's own work is not charged to it.
class HostClockPause {
public:
    HostClockPause();
    ~HostClockPause();
    HostClockPause(const HostClockPause&) = delete;
    HostClockPause& operator=(const HostClockPause&) = delete;

private:
    itimerval left_{};
};

}  // namespace cudalab::sim
