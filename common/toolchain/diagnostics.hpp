/// @file
/// Picks out of nvcc's output the error, or the warnings, that a learner should look at.
#pragma once

#include "toolchain/source_map.hpp"

namespace cudalab {

struct Diagnostic {
    enum class Severity { warning, unused_name, error };

    Severity severity = Severity::error;
    std::string text;
    sim::Location location;  ///< The first that it names in the user's files, if any.

    bool operator==(const Diagnostic&) const = default;
};

std::vector<Diagnostic> diagnostics_in(const std::string& output, const SourceMap& sources);

/// The first error in the learner's own code, or failing that the first of all, with advice.
worker::Failure first_compile_error(const std::string& output, const SourceMap& sources);

struct CompileWarning {
    worker::Failure failure;
    /// Host code uses a device variable. It reaches only a stand-in, so nvcc is the one witness.
    bool is_symbol_misuse = false;
};

/// Each warning about the learner's own code, once, apart from those about unused names.
std::vector<CompileWarning> compile_warnings(const std::string& output, const SourceMap& sources);

}  // namespace cudalab
