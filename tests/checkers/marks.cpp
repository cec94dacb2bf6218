// Each program here marks the lines that must get a finding, and also holds the legal near misses.
#include "support/marks.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE("findings land on the marked lines and nowhere else, in any thread order",
          "[checkers][cpu]") {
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
