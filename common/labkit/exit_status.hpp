#pragma once

#include <csignal>

namespace labkit {

/// The signal behind an exit status of 128 + N, or 0 for any other status.
constexpr int fatal_signal(int status) {
    constexpr int signal_base = 128;
    return status > signal_base && status < signal_base + NSIG ? status - signal_base : 0;
}

}  // namespace labkit
