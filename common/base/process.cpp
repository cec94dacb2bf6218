#include "base/process.hpp"

#include <unistd.h>

#include <reproc++/run.hpp>

#include "base/errors.hpp"

namespace cudalab {

Finished run(const Command& command) {
    // reproc would append to our environment, and the first of two equal names wins.
    std::map<std::string, std::string> environment = command.environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view pair = *entry;
        environment.emplace(pair.substr(0, pair.find('=')), pair.substr(pair.find('=') + 1));
    }

    reproc::options options;
    options.env.behavior = reproc::env::empty;
    options.env.extra = environment;
    options.working_directory = command.folder.empty() ? nullptr : command.folder.c_str();
    options.redirect.err.type = reproc::redirect::pipe;
    options.input = {reinterpret_cast<const std::uint8_t*>(command.input.c_str()),
                     command.input.size()};

    Finished finished;
    const auto [status, error] =
        reproc::run(command.words, options, reproc::sink::string(finished.output),
                    reproc::sink::string(finished.errors));
    if (error) throw ToolError("cannot run " + command.words.front() + ": " + error.message());
    finished.status = status;
    return finished;
}

}  // namespace cudalab
