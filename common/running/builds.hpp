/// @file
/// Compiles an answer in each of the ways that its exercise's tests need.
#pragma once

#include "course/answer.hpp"
#include "toolchain/compiler.hpp"

namespace cudalab {

struct Builds {
    std::map<std::string, labkit::Build> by_name;
    /// Set if one of them failed with no evidence against the code.
    std::optional<labkit::Finding> unsupported;
    /// The header for lack of which one of them failed, as the answer names it.
    std::optional<std::string> missing_header;
};

/// The answer, and its exercise's driver if there is one.
Sources sources_of(const Exercise& exercise, const Answer& answer);

/// @param gpu What to compile for; null for the simulator.
/// @param private_folder As for Compiler::compile.
Builds build_all(const Compiler& compiler, const Exercise& exercise, const Sources& sources,
                 const GpuTarget* gpu, const fs::path& private_folder);

}  // namespace cudalab
