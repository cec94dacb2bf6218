/// @file
/// Stands in front of `read`, `write` and their kin, and tells the simulator of their buffers.
///
/// The simulator protects pages that queued work is using. An instruction that touches one faults,
/// and is then let through, but a system call would only fail.
#pragma once

#include "simulator/control.hpp"

namespace cudalab::worker {

/// With null, the functions only pass their calls on.
void report_file_transfers_to(sim::Control* simulator);

struct StreamWatcher {
    void (*reads_input)() = nullptr;             ///< From descriptor 0, and not through `stdin`.
    void (*prints)(std::string_view) = nullptr;  ///< To stdout or stderr.
};

void watch_standard_streams(StreamWatcher watcher);

}  // namespace cudalab::worker
