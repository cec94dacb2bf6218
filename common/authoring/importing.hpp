/// @file
/// Makes an exercise of an assignment that a course already has.
#pragma once

#include "authoring/scaffold.hpp"
#include "base/installation.hpp"

namespace cudalab {

/// How an assignment's folder is used. Paths start there, and `{case}` stands for a case's name.
struct Import {
    std::string folder;
    std::vector<std::string> starters;  ///< The files that students edit.
    std::vector<std::string>
        solutions;        ///< One for each of those, or one folder that has them all.
    std::string command;  ///< Runs one case. It may have `< FILE` and `> FILE`.
    std::string expected;
    std::string output;               ///< The file that the program writes; empty for its stdout.
    std::vector<std::string> inputs;  ///< Those that the command does not name.
};

struct Imported {
    std::vector<fs::path> files;  ///< Those that were written.
    std::vector<std::string> flags_left_out;
};

/// Copies only what the starter is built from and what the cases use, so nothing else can reach
/// students. The assignment's folder is not changed.
/// @throws UsageError, before anything is written.
Imported import_exercise(const Installation& installation, const Import& import,
                         const fs::path& lab, const std::string& name);

}  // namespace cudalab
