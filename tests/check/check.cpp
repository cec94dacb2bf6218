// The error-check library, as a program that uses it sees it.
#include "support/programs.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

/// Each program has its exact output beside it.
void check_messages(const std::string& device) {
    for (const fs::path& source : files_in("check", ".cu")) {
        DYNAMIC_SECTION(source.stem().string()) {
            const ProgramRun run = run_text(read_file(source), device,
                                            {"--nvcc=-DNDEBUG", "--nvcc=-Werror=all-warnings",
                                             "--nvcc=-Xcompiler=-Wall,-Wextra"});
            // The program's own stderr ends where the findings begin, at an empty line.
            const std::string errors = run.errors.substr(0, ("\n" + run.errors).find("\n\n"));
            CHECK(run.output + errors == read_file(fs::path(source).replace_extension(".txt")));
        }
    }
}

}  // namespace

TEST_CASE("the library's messages, on the simulator", "[cpu]") {
    check_messages("cpu");
}

TEST_CASE("the library's messages, on a GPU", "[gpu]") {
    check_messages("gpu");
}
