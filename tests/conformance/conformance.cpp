// Programs must print on the simulator exactly what they printed on a GPU, with exactly the
// findings that are listed for them.
#include <set>

#include "support/programs.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

using Findings = std::multiset<std::string>;

Findings findings_of(const ProgramRun& run) {
    Findings findings;
    for (const auto& finding : run.report.at("findings")) {
        findings.insert(finding.at("severity").get<std::string>() + " " +
                        finding.at("kind").get<std::string>() + " on line " +
                        finding.at("locations").at(0).at("line").dump());
    }
    return findings;
}

void check_recorded_cases(const std::string& device) {
    for (const fs::path& source : files_in("conformance", ".cu")) {
        DYNAMIC_SECTION(source.stem().string()) {
            const auto expected =
                nlohmann::json::parse(read_file(fs::path(source).replace_extension(".json")));
            const ProgramRun run =
                run_file(source, device, {"--card", expected.value("card", "default")});
            // Tensor cores' last bits, and a card's own limits, differ between cards.
            const auto gpu = run.report.at("gpu_name").get<std::string>();
            if (device == "gpu" && gpu.find(expected.value("only_on", "")) == std::string::npos)
                SKIP("recorded on another card");
            INFO(run.errors);
            CHECK(run.output == expected.value("stdout_cuda_" + std::to_string(cuda_major()),
                                               expected.at("stdout").get<std::string>()));
            CHECK(run.report.at("exit_code") == expected.at("exit_code"));
            CHECK_THAT(run.errors, ContainsSubstring(expected.value("stderr_contains", "")));

            if (device == "cpu") CHECK(findings_of(run) == expected.at("findings").get<Findings>());
        }
    }
}

}  // namespace

TEST_CASE("the simulator matches the recorded results", "[conformance][cpu]") {
    check_recorded_cases("cpu");
}

TEST_CASE("this machine's GPU matches the recorded results", "[conformance][gpu]") {
    check_recorded_cases("gpu");
}
