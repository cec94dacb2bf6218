/// @file
/// The debugger in a terminal, or under a script.
#pragma once

#include "debugger/subject.hpp"
#include "report/text.hpp"

namespace cudalab::debugger {

/// Takes commands from stdin until `quit` or its end. A script's are echoed, so that the output
/// reads as a session in a terminal does.
void debug_in_terminal(Subject subject, const report::Style& style);

}  // namespace cudalab::debugger
