/// @file
/// How every command that takes a whole program is given one: as files, or as a build command.
#pragma once

#include "cli/command.hpp"
#include "running/programs/program_runner.hpp"

namespace cudalab::cli {

struct ProgramWords {
    std::string first;              ///< A file, or what the build makes.
    std::vector<std::string> rest;  ///< More files, or arguments that lack their `--`.
    std::vector<std::string> arguments;
    std::string build;  ///< Empty if it was not given.
    std::vector<std::string> nvcc_flags;

    bool has_arguments() const { return !rest.empty() || !arguments.empty(); }

    /// A command's own options, which include `first`, followed by those for the rest.
    std::vector<Option> with_options(std::vector<Option> own);

    /// `program`, with what the words say filled in.
    /// @throws UsageError
    ProgramOptions applied_to(ProgramOptions program, const CommonOptions& common) const;
};

/// Whether writing to a path would replace one of the program's files.
bool is_file_of(const ProgramOptions& program, const fs::path& path);

}  // namespace cudalab::cli
