/// @file
/// The CUDA Toolkit behind an nvcc, which may be a link or a script far from the rest.
#pragma once

#include <optional>
#include <set>

#include "base/files.hpp"

namespace cudalab {

struct Toolkit {
    int major = 0;
    std::string version;  ///< As in "13.0.88".
    fs::path folder;      ///< Holds the real `bin/nvcc`.
    fs::path headers;
    /// The CUDA runtime, as a name that the loader can open.
    std::string runtime_library;
};

/// Reads what `nvcc --dryrun` prints. `major` stays 0 if it is not that.
Toolkit toolkit_described_by(const std::string& dry_run);

/// Reads the release alone from what `nvcc --version` prints.
Toolkit toolkit_named_by(const std::string& banner);

/// Reads what `nvcc --list-gpu-code` prints: 86 for `sm_86`.
std::set<int> architectures_in(const std::string& list);

/// Why a copy of cudalab that was built for one major release cannot use this toolkit.
std::optional<std::string> why_unsupported(const Toolkit& toolkit, int built_for);

}  // namespace cudalab
