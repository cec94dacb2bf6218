#include "support/programs.hpp"

namespace cudalab::testing {

ProgramRun run_file(const fs::path& file, const std::string& device,
                    const std::vector<std::string>& options, const std::string& input) {
    if (device == "gpu") require_gpu();
    const ScratchFolder scratch;
    const fs::path report = scratch.path() / "report.json";
    Command command{.words = {program_path(), "run", file, "--device", device, "--report", report},
                    .input = input};
    command.words.insert(command.words.end(), options.begin(), options.end());
    const Finished finished = run(command);

    INFO(finished.errors);
    REQUIRE(fs::exists(report));
    return {finished.output, finished.errors, finished.status,
            nlohmann::json::parse(read_file(report))};
}

ProgramRun run_text(const std::string& text, const std::string& device,
                    const std::vector<std::string>& options, const std::string& input) {
    const ScratchFolder scratch;
    replace_file(scratch.path() / "program.cu", text);
    return run_file(scratch.path() / "program.cu", device, options, input);
}

}  // namespace cudalab::testing
