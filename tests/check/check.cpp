// The error-check library, as a program that uses it sees it.
#include "support/programs.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

/// Each program has its exact output beside it, and another for a toolkit in which that differs.
fs::path recorded_output(fs::path source) {
    const fs::path own =
        fs::path(source).replace_extension(".cuda-" + std::to_string(cuda_major()) + ".txt");
    return fs::exists(own) ? own : source.replace_extension(".txt");
}

void check_messages(const std::string& device) {
    for (const fs::path& source : files_in("check", ".cu")) {
        DYNAMIC_SECTION(source.stem().string()) {
            const ProgramRun run = run_text(read_file(source), device,
                                            {"--nvcc=-DNDEBUG", "--nvcc=-Werror=all-warnings",
                                             "--nvcc=-Xcompiler=-Wall,-Wextra"});
            // The program's own stderr ends where the findings begin, at an empty line.
            const std::string errors = run.errors.substr(0, ("\n" + run.errors).find("\n\n"));
            CHECK(run.output + errors == read_file(recorded_output(source)));
        }
    }
}

}  // namespace

TEST_CASE("the library's messages, on the simulator", "[check][cpu]") {
    check_messages("cpu");
}

TEST_CASE("the library's messages, on a GPU", "[check][gpu]") {
    check_messages("gpu");
}
