/// @file
/// Explains host code that crashes or never returns.
#pragma once

#include <string>

#include "simulator/machine/source_lines.hpp"

namespace cudalab::sim {

/// Catches fatal signals, and allows host code this much processor time. 0 lifts the limit.
void watch_host(double seconds);

/// Reports that host code has met a limit: as a `timeout` if it shows no sign of ending, and
/// otherwise as `unsupported`.
/// @param option The one that raises the limit.
void report_host_limit(LineId line, const std::string& message, const char* option);

}  // namespace cudalab::sim
