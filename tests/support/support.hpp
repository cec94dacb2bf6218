/// @file
/// What the workbook's own tests share.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <set>

#include "running/checker.hpp"

namespace cudalab::testing {

using Catch::Matchers::ContainsSubstring;

/// The build under test.
const Installation& installation();
const Catalogue& catalogue();
fs::path program_path();
/// The checkout's `tests` folder.
fs::path tests_folder();

/// The files with an extension in a folder of `tests`, in order of name.
std::set<fs::path> files_in(const std::string& folder, const std::string& extension);

/// The toolkit's major release, on which a few error codes depend.
int cuda_major();

/// Text that names CUDA 13's error for a refused launch, with this toolkit's in its place.
std::string with_this_toolkits_refusal(const std::string& text);

/// Skips the running test unless a GPU works.
const GpuTarget& require_gpu();

/// The first fenced block of a language in Markdown, from a position on.
std::string fenced_block(const std::string& markdown, std::size_t from,
                         const std::string& language);

/// Text with each run of white space as one space, for comparing what may have been wrapped.
std::string single_spaced(const std::string& text);

/// Checks a text as the answer to an exercise.
CheckResult check_text(const Checker& checker, const Exercise& exercise, const std::string& text);

/// `text` with `from` replaced. The test fails unless `from` occurs exactly once.
std::string replaced(std::string text, const std::string& from, const std::string& to);

}  // namespace cudalab::testing
