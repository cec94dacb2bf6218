/// @file
/// Runs `cudalab` in a user's copy of one of the projects beside this file.
#pragma once

#include "support/programs.hpp"

namespace cudalab::testing {

class ProjectSession {
public:
    void copy_project(const std::string& name) const {
        fs::copy(tests_folder() / "projects" / name, home, fs::copy_options::recursive);
    }

    /// @param folder Below `home`.
    ProgramRun run_in(const fs::path& folder, const std::vector<std::string>& words,
                      const std::string& device = "cpu") const {
        const fs::path report = scratch_.path() / "report.json";
        fs::remove(report);
        Command command{{program_path(), "run", "--device", device, "--report", report},
                        home / folder,
                        environment};
        command.words.insert(command.words.end(), words.begin(), words.end());
        const Finished finished = run(command);
        UNSCOPED_INFO(finished.errors);
        return {finished.output, single_spaced(finished.errors), finished.status,
                fs::exists(report) ? nlohmann::json::parse(read_file(report)) : nlohmann::json()};
    }

    /// The first finding's kind and places, as in "global-race a.cu:3 b.cu:9".
    std::string first_finding(const ProgramRun& run) const {
        const nlohmann::json& finding = run.report.at("findings").at(0);
        std::string text = finding.at("kind");
        for (const nlohmann::json& place : finding.at("locations")) {
            const fs::path file = place.at("file").get<std::string>();
            text += " " + file.lexically_relative(home).string() + ":" + place.at("line").dump();
        }
        return text;
    }

    /// Each file's date and content, and each folder.
    std::map<fs::path, std::string> snapshot() const {
        std::map<fs::path, std::string> files;
        for (const fs::path& path : fs::recursive_directory_iterator(home)) {
            files[path] =
                fs::is_regular_file(path)
                    ? std::to_string(fs::last_write_time(path).time_since_epoch().count()) +
                          fingerprint(read_file(path))
                    : "";
        }
        return files;
    }

private:
    ScratchFolder scratch_;

public:
    const fs::path home = fs::canonical(scratch_.path()) / "my project";
    decltype(Command::environment) environment;
};

}  // namespace cudalab::testing
