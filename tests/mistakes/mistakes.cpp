// Each program here marks the lines that must get a finding:
//
//     data[n] = 0;  // error global-out-of-bounds: part of its message
//
// Any other finding is a false alarm, so the same programs also hold the legal near misses.
#include <regex>
#include <sstream>

#include "support/programs.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

void check_marks(const std::string& text, std::vector<sim::Finding> findings) {
    static const std::regex mark(R"(// (error|warning) ([a-z-]+): (.*))");
    INFO(listed(findings));
    std::istringstream lines(text);
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        std::smatch match;
        if (!std::regex_search(line, match, mark)) continue;
        // A mark on a line of its own is for the line below.
        const int marked = number + (line.find_first_not_of(' ') == line.find("//") ? 1 : 0);
        INFO("line " << number << ": " << line);
        CHECK(std::erase_if(findings, [&](const sim::Finding& finding) {
                  return (finding.severity == sim::Severity::error ? "error" : "warning") ==
                             match.str(1) &&
                         name_of(finding.kind) == match.str(2) &&
                         finding.message.find(match.str(3)) != std::string::npos &&
                         !finding.locations.empty() && finding.locations[0].line == marked;
              }) != 0);
    }
    CHECK(listed(findings).empty());
}

}  // namespace

TEST_CASE("findings land on the marked lines and nowhere else, in any thread order", "[cpu]") {
    for (const fs::path& source : files_in("mistakes", ".cu")) {
        DYNAMIC_SECTION(source.stem().string()) {
            const std::string text = read_file(source);
            for (const std::uint64_t seed : {1, 2, 3}) {
                INFO("seed " << seed);
                check_marks(text, run_program(text, {.settings = {.seed = seed}}).findings);
            }
        }
    }
}
