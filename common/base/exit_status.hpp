/// @file
/// What the exit status of a worker or a compiler means.
#pragma once

#include <csignal>

namespace cudalab {

inline constexpr int signal_base = 128;

/// A sandbox stopped it for passing a limit, which the last line of its errors names.
inline constexpr int over_limit_status = signal_base + SIGXCPU;
/// A sandbox failed, which counts as being ended from outside.
inline constexpr int machine_fault_status = signal_base + SIGKILL;

/// The signal behind an exit status of 128 + N, or 0 for any other status.
constexpr int fatal_signal(int status) {
    return status > signal_base && status < signal_base + NSIG ? status - signal_base : 0;
}

/// Whether something outside ended a confined command, which cannot send itself these signals.
constexpr bool was_ended_from_outside(int status) {
    const int signal = fatal_signal(status);
    return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
}

}  // namespace cudalab
