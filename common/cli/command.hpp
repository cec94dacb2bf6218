/// @file
/// Lets a command describe its options in its own file.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"

namespace cudalab::cli {

using Action = std::function<ExitStatus(Context&)>;

/// Defining one at namespace scope adds it to the command line.
class Command {
public:
    /// Adds the command's options, and returns what to do once they are parsed.
    using Describe = Action (*)(CLI::App&);

    Command(const char* name, const char* description, Describe describe)
        : name(name), description(description), describe(describe) {
        all().push_back(this);
    }

    static std::vector<const Command*>& all() {
        static std::vector<const Command*> commands;
        return commands;
    }

    const char* name;
    const char* description;
    Describe describe;
};

}  // namespace cudalab::cli
