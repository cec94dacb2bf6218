/// @file
/// Keeps the call that `cudalab debug` makes again: the one that gave a wrong element, or else the
/// last. It does nothing unless the debugger started this program.
#pragma once

#include "labkit/calls.hpp"
#include "worker/worker_process.hpp"

namespace labkit::judge {

void keep_call(const cudalab::worker::Request& request, const Scenario& scenario,
               const cudalab::worker::InputFiles& inputs);

/// @param writer The last to write the element, if any did.
void keep_wrong_element(const UntypedArray& array, std::size_t index, cudalab::sim::Toucher writer);

}  // namespace labkit::judge
