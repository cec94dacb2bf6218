/// @file
/// For commands that take either an exercise or a whole program: says which their words name.
#pragma once

#include "cli/programs/program_words.hpp"

namespace cudalab::cli {

struct ChosenAnswer {
    Exercise exercise;
    fs::path file;  ///< Empty for the one in the workspace.
};

/// Nothing, if the words name a program.
/// @param file What `--file` gave.
/// @throws UsageError
std::optional<ChosenAnswer> answer_named(Context& context, const ProgramWords& words,
                                         const std::string& file);

/// The answer to an exercise that is a program, to be run by hand. It gets the words' arguments, or
/// else the exercise's. One that is a folder runs in the workspace, beside its given files.
/// @throws UsageError if it cannot be read.
ProgramOptions as_program(Context& context, const ChosenAnswer& answer, const ProgramWords& words,
                          ProgramOptions program);

}  // namespace cudalab::cli
