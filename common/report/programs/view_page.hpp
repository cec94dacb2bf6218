/// @file
/// The page of `cudalab view`: one file, with its style, its script and a recording.
#pragma once

#include "running/programs/program_result.hpp"

namespace cudalab::report {

/// For an answer that was checked with drawing on.
std::string view_page(const CheckResult& result);

/// For a program that was run with ProgramOptions::draws.
std::string view_page(const ProgramResult& result, const sim::Card& card);

/// Whether a text is such a page, of any release.
bool is_view_page(std::string_view text);

}  // namespace cudalab::report
