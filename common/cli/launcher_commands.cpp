// The launcher runs these itself, so they get here only when they are misplaced.
#include <fmt/format.h>

#include "base/errors.hpp"
#include "cli/command.hpp"

namespace cudalab::cli {
namespace {

[[noreturn]] ExitStatus refuse(const char* name) {
    throw UsageError(
        fmt::format("run `./cudalab {0}` in a checkout, with nothing before the word {0}.", name));
}

const Command book("book", "Build the lessons and the manual as a web site", Group::checkout,
                   [](Context& /*context*/) { return refuse("book"); });
const Command build_command("build", "Build now what would be built when it is first needed",
                            Group::checkout, [](Context& /*context*/) { return refuse("build"); });
const Command test("test", "Run the workbook's own tests", Group::checkout,
                   [](Context& /*context*/) { return refuse("test"); });

}  // namespace
}  // namespace cudalab::cli
