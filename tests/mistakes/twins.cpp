// Each folder here holds a beginner's bug, its corrected twin, and what is expected of both.
#include "support/programs.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE("a bug's first finding names it, and its twin is silent", "[mistakes][cpu]") {
    for (const fs::path& folder : files_in("mistakes", "")) {
        DYNAMIC_SECTION(folder.filename().string() << "/bug") {
            const auto expected = nlohmann::json::parse(read_file(folder / "expected.json"));
            const ProgramRun bug = run_file(folder / "bug.cu", "cpu");
            INFO(bug.errors);
            const nlohmann::json first = bug.report.at("findings").at(0);
            CHECK(std::ranges::count(expected.at("kinds"), first.at("kind")) == 1);
            CHECK(first.at("locations").size() <= 4);
            CHECK(std::ranges::any_of(first.at("locations"), [&](const auto& place) {
                return std::ranges::count(expected.at("lines"), place.at("line")) != 0;
            }));

            const ProgramRun fixed = run_file(folder / "fixed.cu", "cpu");
            CHECK(fixed.report.at("findings") == nlohmann::json::array());
            CHECK(fixed.output == expected.at("fixed_stdout").get<std::string>());
        }
    }
}
