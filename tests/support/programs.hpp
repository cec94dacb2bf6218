/// @file
/// Runs a whole CUDA program with `cudalab run`.
#pragma once

#include <nlohmann/json.hpp>

#include "support/support.hpp"

namespace cudalab::testing {

struct ProgramRun {
    std::string output;
    std::string errors;  ///< The program's stderr, and then the findings.
    int status = 0;      ///< cudalab's own.
    nlohmann::json report;
};

/// @param device "cpu", or "gpu", which skips the test if there is none.
/// @param options More for `cudalab run`.
ProgramRun run_file(const fs::path& file, const std::string& device,
                    const std::vector<std::string>& options = {}, const std::string& input = "");

/// The same, for text that is saved as `program.cu`.
ProgramRun run_text(const std::string& text, const std::string& device,
                    const std::vector<std::string>& options = {}, const std::string& input = "");

}  // namespace cudalab::testing
