/// @file
/// Builds what is to be debugged.
#pragma once

#include "debugger/subject.hpp"
#include "report/text.hpp"

namespace cudalab::debugger {

/// @throws Unbuilt
/// @{
Subject subject_of_program(const Installation& installation, const ProgramOptions& options,
                           const report::Style& style);
/// It is one call of a test: of the one whose name has these words, or else of the first that
/// fails, or else of the first.
Subject subject_of_answer(const Installation& installation, const Exercise& exercise,
                          const fs::path& answer, const std::string& test_words,
                          const report::Style& style);
/// @}

}  // namespace cudalab::debugger
