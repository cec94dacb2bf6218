// Programs and projects in the style of real coursework. A right one prints what it printed on a
// GPU, with no finding. A wrong one has its mistake named first.
#include "projects/project_session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

void check_case(const fs::path& folder, const std::string& device) {
    const auto expected = nlohmann::json::parse(read_file(folder / "case.json"));
    const ProjectSession session;
    session.copy_project(folder);
    const ProgramRun run = session.run_in(".", expected.at("run"), device);
    INFO(run.errors);
    if (expected.contains("mistake")) {
        CHECK_THAT(session.first_finding(run) + " ",
                   Catch::Matchers::StartsWith(expected.at("kind").get<std::string>() + " ") &&
                       ContainsSubstring(" " + expected.at("place").get<std::string>() + " "));
        return;
    }
    CHECK(run.output == read_file(folder / "stdout.txt"));
    CHECK(run.report.at("findings").empty());
    CHECK(run.report.at("devices").back() == device);
    CHECK(run.status == 0);
}

void check_coursework(const std::string& device) {
    for (const fs::path& folder : fs::directory_iterator(tests_folder() / "coursework")) {
        if (!fs::is_directory(folder)) continue;
        DYNAMIC_SECTION(folder.filename().string() + "/case") {
            check_case(folder, device);
        }
    }
}

}  // namespace

TEST_CASE("coursework gets its verdict on the simulator", "[coursework][cpu]") {
    check_coursework("cpu");
}

TEST_CASE("coursework prints the same on this machine's GPU", "[coursework][gpu]") {
    require_gpu();
    check_coursework("gpu");
}
