/// @file
/// The programs that hold exercises' tests. Ours are built with the workbook, and an instructor's
/// when they are first needed.
#pragma once

#include "workbook/catalogue.hpp"
#include "workbook/installation.hpp"

namespace cudalab {

/// The program made from one Catch2 file, which may include the headers beside it.
///
/// A package can bring it ready-made, under the same file name, beside the workbook's own.
/// Safe to call from several threads and processes at once.
/// @throws UsageError, with the compiler's words, if the file does not compile.
fs::path test_program(const Installation& installation, const fs::path& source);

/// The program that holds an exercise's own tests.
fs::path test_program(const Installation& installation, const Exercise& exercise);

}  // namespace cudalab
