/// @file
/// A worker's end of the socket that joins it to a test.
#pragma once

#include "worker/protocol.hpp"

namespace cudalab::worker {

/// Takes the socket from stdin, which then has nothing to read.
void connect_to_test();

/// Nothing, once the test has gone.
std::optional<Request> receive_request();

/// Sends what was printed first. It may be called from an exit handler or a signal handler.
void reply_to_test(const Reply& reply);

}  // namespace cudalab::worker
