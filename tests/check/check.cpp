// The error-check library, as a program that uses it sees it.
#include "support/programs.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

/// Each program has its exact output beside it.
void check_messages(bool on_gpu) {
    for (const fs::path& source : files_in("check", ".cu")) {
        DYNAMIC_SECTION(source.stem().string()) {
            const ProgramRun run = run_program(
                read_file(source),
                {.on_gpu = on_gpu,
                 .flags = {"-DNDEBUG", "-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra"}});
            CHECK(run.output + run.errors == read_file(fs::path(source).replace_extension(".txt")));
        }
    }
}

}  // namespace

TEST_CASE("the library's messages, on the simulator", "[cpu]") {
    check_messages(false);
}

TEST_CASE("the library's messages, on a GPU", "[gpu]") {
    check_messages(true);
}
