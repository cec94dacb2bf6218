// Programs must print on the simulator exactly what they printed on an H100, with no false alarm.
#include <nlohmann/json.hpp>

#include "support/programs.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

void check_recorded_cases(bool on_gpu) {
    for (const fs::path& source : files_in("conformance", ".cu")) {
        DYNAMIC_SECTION(source.stem().string()) {
            const auto expected =
                nlohmann::json::parse(read_file(fs::path(source).replace_extension(".json")));
            const ProgramRun run = run_program(
                read_file(source),
                {.on_gpu = on_gpu, .settings = {.step_limit = 1'000'000'000, .host_seconds = 30}});
            INFO(listed(run.findings));
            CHECK(run.output == expected.at("stdout").get<std::string>());
            CHECK(run.exit_code == expected.at("exit_code"));
            CHECK_THAT(run.errors, ContainsSubstring(expected.value("stderr_contains", "")));

            const std::string worst = expected.at("worst_finding");
            for (const sim::Finding& finding : run.findings) {
                CHECK((worst == "error" ||
                       (worst == "warning" && finding.severity == sim::Severity::warning)));
            }
        }
    }
}

}  // namespace

TEST_CASE("the simulator matches the recorded results", "[cpu]") {
    check_recorded_cases(false);
}

TEST_CASE("this machine's GPU matches the recorded results", "[gpu]") {
    check_recorded_cases(true);
}
