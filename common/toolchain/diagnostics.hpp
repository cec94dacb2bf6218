/// @file
/// Picks out of nvcc's output the one error, or warning, that a learner should look at.
#pragma once

#include "toolchain/compiler.hpp"
#include "worker/job.hpp"

namespace cudalab {

/// The first error in the learner's own code, or failing that the first of all, with advice.
labkit::Failure first_compile_error(const std::string& diagnostics, const Sources& sources);

/// What to report in place of that error, if the failure is no evidence against the code.
std::optional<labkit::Finding> as_unsupported(const Compiled& compiled, const Sources& sources);

/// Each warning about the learner's own code, once, apart from those about unused names.
std::vector<labkit::Failure> compile_warnings(const std::string& diagnostics,
                                              const Sources& sources);

/// The first of those.
std::optional<labkit::Failure> first_compile_warning(const std::string& diagnostics,
                                                     const Sources& sources);

/// A line of a text, counting from 1, without its end. Empty if there is no such line.
std::string line_of(const std::string& text, int number);

}  // namespace cudalab
