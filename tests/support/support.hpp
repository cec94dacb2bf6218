/// @file
/// What the workbook's own tests share.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "workbook/checker.hpp"

namespace cudalab::testing {

using Catch::Matchers::ContainsSubstring;

/// The build under test.
const Installation& installation();
const Catalogue& catalogue();
/// The checkout's `tests` folder.
fs::path tests_folder();

/// Skips the running test unless a GPU works.
void require_gpu();

/// Checks a text as the answer to an exercise.
CheckResult check_text(const Checker& checker, const Exercise& exercise, const std::string& text);

/// `text` with `from` replaced. The test fails unless `from` occurs exactly once.
std::string replaced(std::string text, const std::string& from, const std::string& to);

}  // namespace cudalab::testing
