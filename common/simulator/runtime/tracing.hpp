/// @file
/// Puts calls into the trace, under the learner's own names for their streams and events.
#pragma once

#include "simulator/runtime/simulator.hpp"

namespace cudalab::sim {

/// The text of one of the learner's lines, or "".
const std::string& source_text(const Simulator& simulator, LineId line);

/// A clock as the trace holds it.
StreamSteps steps_of(const StreamClock& clock);

/// One end of a transfer, or an allocation. `region` is null for ordinary host memory.
Endpoint endpoint_of(const Simulator& simulator, const Region* region, Address address);

/// Adds a finished call to the trace. Of a whole program's, only the first that bear on the order
/// of work are kept.
void trace_call(Simulator& simulator, ApiCall call);

}  // namespace cudalab::sim
