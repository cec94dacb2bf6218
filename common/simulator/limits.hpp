/// @file
/// What is said of a program that meets one of our limits, and shows no fault of its own.
#pragma once

#include "simulator/finding.hpp"

namespace cudalab::sim {

/// The last line of an `unsupported` finding about a limit.
/// @param option Of `cudalab run`. An exercise's limits cannot be changed.
inline std::string limit_advice(bool whole_program, const std::string& option) {
    return whole_program ? "The rest was not checked. Use a smaller input, or raise the limit with "
                           "the option " +
                               option + " of `cudalab run`."
                         : "The tests' inputs are small, so look for work that need not be done.";
}

inline constexpr const char* endless_host_advice =
    "Look for a loop that never ends. Nothing in this one is getting closer to an end.";

/// Ends the message about a kernel that was stopped with no evidence either way.
inline constexpr std::string_view undecided_kernel =
    "The simulator cannot tell whether this loop would end, so no GPU may run it.";

/// Whether a finding must keep a program off the GPU, where an endless kernel can freeze a display.
inline bool may_be_endless(const Finding& finding) {
    return finding.kind == Kind::timeout ||
           (finding.kind == Kind::unsupported && finding.message.ends_with(undecided_kernel));
}

}  // namespace cudalab::sim
