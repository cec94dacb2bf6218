/// @file
/// What is debugged: a program, or one call that an exercise's test makes. It is already built.
#pragma once

#include "debugger/messages.hpp"
#include "running/programs/program_runner.hpp"

namespace cudalab::debugger {

struct Subject {
    /// Starts a worker or a runner, with the engine as its runtime.
    Command command;
    worker::Request request;
    /// The runner's way to get the request, and to reply. Without it, both go through its stdin.
    std::optional<fs::path> message_file;
    fs::path input = "/dev/null";
    /// For sim::Settings::resources_file, if that is a pipe.
    std::function<std::string()> resources;

    SourceMap sources;
    std::string main_file;  ///< As nvcc saw it.
    std::string introduction;
    /// Of a test.
    /// @{
    bool has_failed = false;
    std::optional<WrongWrite> wrong_write;
    /// @}

    std::vector<std::shared_ptr<const void>> kept;  ///< The folders that all this lies in.
};

/// There is nothing to debug, and a report says why.
struct Unbuilt {
    std::string report;
    bool is_wrong = true;  ///< False if it was not judged.
};

}  // namespace cudalab::debugger
