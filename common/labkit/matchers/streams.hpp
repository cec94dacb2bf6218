/// @file
/// Matchers for the order that streams, events and waits give to an answer's work.
///
/// They judge what is sure to come before what, and not which calls arranged it. Only the simulator
/// can tell; on a GPU they always match, and the lists of calls are empty.
#pragma once

#include "labkit/calls.hpp"
#include "labkit/matchers/expectation.hpp"

namespace labkit {

/// Calls in a Run's trace, in the order made. They last as long as the Run.
using Calls = std::vector<const ApiCall*>;

/// The calls that the answer made and that pass a test, such as `&ApiCall::is_upload`.
Calls answers_calls(const Run& run, const std::function<bool(const ApiCall&)>& wanted);
/// The answer's launches of one kernel, or of any.
Calls launches_of(const Run& run, const std::string& kernel = "");
/// The driver's own calls of one function, with which it can mark a moment.
Calls drivers_calls(const Run& run, const std::string& name);

/// "the kernel scale on line 12" or "the copy to the device on line 9".
/// @param reader Where the failure is shown. A call in another file is named with its file.
std::string name_of(const ApiCall& call, const Location& reader = {});

/// Why one step must finish before another starts, as a sentence and the lines that show it.
Failure why_ordered(const Run& run, const ApiCall& earlier, const ApiCall& later);

/// Matches if nothing orders two steps. A failure says what does.
/// @param subject Opens that message: "Chunk 2 cannot come in while chunk 1 is in the kernel."
Expectation<Run> LetsOverlap(const ApiCall& first, const ApiCall& second, std::string subject);

/// Matches if every kernel, copy and fill went to the stream that the driver's variable names.
Expectation<Run> QueuesAllIn(const std::string& stream);

/// Matches if no copy of the answer's has pageable memory at either end.
Expectation<Run> CopiesPinnedMemory();

/// Matches if the answer had waited for all its work when it returned.
Expectation<Run> WaitsForItsWork();

/// Matches if the answer never made the host wait for the device.
Expectation<Run> NeverWaits();

/// Matches if the answer destroyed each stream and event that it created.
Expectation<Run> DestroysWhatItCreates();

}  // namespace labkit
