/// @file
/// Runs another program to its end. No shell is involved.
#pragma once

#include <map>
#include <vector>

#include "base/files.hpp"

namespace cudalab {

struct Command {
    std::vector<std::string> words;
    fs::path folder;                                 ///< Where it runs; empty for here.
    std::map<std::string, std::string> environment;  ///< On top of ours.
    std::string input;
};

struct Finished {
    int status = 0;
    std::string output;
    std::string errors;
};

/// @throws ToolError if it cannot be started.
Finished run(const Command& command);

}  // namespace cudalab
