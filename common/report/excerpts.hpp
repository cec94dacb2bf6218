/// @file
/// Shows the source lines that a message is about.
#pragma once

#include "report/text.hpp"
#include "running/result.hpp"

namespace cudalab::report {

/// The lines under their files' names, and then the message.
std::string with_excerpts(const worker::Failure& failure, const SourceLines& lines,
                          const Style& style);

}  // namespace cudalab::report
