/// @file
/// Picks out of nvcc's output the one error that a learner should look at.
#pragma once

#include "labkit/job.hpp"
#include "workbook/compiler.hpp"

namespace cudalab {

/// The first error, placed in the answer or its driver wherever nvcc's output allows.
/// @param answer_file The answer's name among the sources.
labkit::Failure first_compile_error(const std::string& diagnostics, const Sources& sources,
                                    const std::string& answer_file);

/// A line of a text, counting from 1, without its end. Empty if there is no such line.
std::string line_of(const std::string& text, int number);

}  // namespace cudalab
