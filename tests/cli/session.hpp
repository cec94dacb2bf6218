/// @file
/// Runs the real program as a user would, in a folder of its own.
#pragma once

#include <nlohmann/json.hpp>

#include "support/support.hpp"

namespace cudalab::testing {

class UserSession {
public:
    /// Runs on the simulator alone, unless the arguments say otherwise.
    Finished cudalab(std::vector<std::string> arguments,
                     std::map<std::string, std::string> environment = {}) const {
        if (std::ranges::count(arguments, "--device") == 0)
            arguments.insert(arguments.begin(), {"--device", "cpu"});
        arguments.insert(arguments.begin(), program_path());
        environment.try_emplace("CUDALAB_WORKSPACE", workspace);
        return run({arguments, home, environment});
    }

    /// The `exercises` of a command's JSON.
    nlohmann::json exercises(std::vector<std::string> arguments) const {
        arguments.emplace_back("--json");
        const auto json = nlohmann::json::parse(cudalab(arguments).output);
        CHECK(json.at("format") == 1);
        return json.at("exercises");
    }

    fs::path answer(const std::string& name) const {
        return workspace / catalogue().exercise(name).lab / catalogue().exercise(name).file_name();
    }
    static std::string solution(const std::string& name) {
        return read_file(catalogue().exercise(name).solution);
    }
    static std::string starter(const std::string& name) {
        return read_file(catalogue().exercise(name).starter);
    }

    ScratchFolder scratch;
    const fs::path home = fs::canonical(scratch.path());
    /// Its name would break any command that reached a shell.
    const fs::path workspace = home / "my läbs $HOME `id`";
};

}  // namespace cudalab::testing
