// Each program here marks the lines that must get a finding:
//
//     data[n] = 0;  // error global-out-of-bounds: part of its message
//
// A line that a finding must show as well is marked `// shown by global-out-of-bounds`.
// Any other finding is a false alarm, so the same programs also hold the legal near misses.
#include <sstream>

#include "support/programs.hpp"
#include "toolchain/pattern.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

void check_marks(const std::string& text, std::vector<nlohmann::json> findings) {
    constexpr Pattern mark(R"(// (error|warning) ([a-z-]+): (.*))");
    std::istringstream lines(text);
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        const auto match = mark.first_in(line);
        if (!match) continue;
        // A mark on a line of its own is for the line below.
        const int marked = number + (line.find_first_not_of(' ') == line.find("//") ? 1 : 0);
        const auto is_marked = [&](const nlohmann::json& finding) {
            return finding.at("severity") == std::string(match->at(1)) &&
                   finding.at("kind") == std::string(match->at(2)) &&
                   finding.at("message").get<std::string>().find(match->at(3)) !=
                       std::string::npos &&
                   finding.at("locations").at(0).at("line") == marked;
        };
        INFO("line " << number << ": " << line);
        CHECK(std::erase_if(findings, is_marked) != 0);
    }
    CHECK(nlohmann::json(findings).dump() == "[]");
}

void check_shown_lines(const std::string& text, const nlohmann::json& findings) {
    constexpr Pattern mark(R"(// shown by ([a-z-]+))");
    for (const Pattern::Match& match : mark.all_in(text)) {
        const auto marked =
            std::count(text.begin(), text.begin() + (match[0].data() - text.data()), '\n') + 1;
        const auto is_marked = [&](const nlohmann::json& place) {
            return place.at("line") == marked;
        };
        INFO("line " << marked);
        CHECK(std::ranges::any_of(findings, [&](const nlohmann::json& finding) {
            return finding.at("kind") == std::string(match[1]) &&
                   std::ranges::any_of(finding.at("locations"), is_marked);
        }));
    }
}

}  // namespace

TEST_CASE("findings land on the marked lines and nowhere else, in any thread order", "[cpu]") {
    for (const fs::path& source : files_in("checkers", ".cu")) {
        DYNAMIC_SECTION(source.stem().string()) {
            for (const char* seed : {"1", "2", "3"}) {
                const ProgramRun run = run_file(source, "cpu", {"--seed", seed});
                INFO("seed " << seed << run.errors);
                check_marks(read_file(source), run.report.at("findings"));
                check_shown_lines(read_file(source), run.report.at("findings"));
                // A program's own asserts confirm that what is legal also gave the right result.
                CHECK_THAT(run.errors, !ContainsSubstring("Aborted"));
            }
        }
    }
}
