/// @file
/// The programs that hold exercises' tests. Ours are built with the workbook, and an instructor's
/// when they are first needed.
#pragma once

#include "base/installation.hpp"
#include "course/catalogue.hpp"

namespace cudalab {

/// The program made from one Catch2 file, and made again when a file that it includes changes.
///
/// A package can bring it ready-made, under the same file name, beside the workbook's own.
/// Safe to call from several threads and processes at once.
/// @throws UsageError, with the compiler's words, if the file does not compile.
fs::path test_program(const Installation& installation, const fs::path& source);

/// The file itself and the user's headers that it includes, as far as they are known.
std::vector<fs::path> test_sources(const Installation& installation, const fs::path& source);

/// The program that holds an exercise's own tests.
fs::path test_program(const Installation& installation, const Exercise& exercise);
/// The variables that it must be run with.
std::map<std::string, std::string> test_environment(const Exercise& exercise);

}  // namespace cudalab
