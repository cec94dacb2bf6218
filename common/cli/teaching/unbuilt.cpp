// Stands for the instructor's commands in cudalab-learner, which a checkout builds first. The
// launcher builds and starts the whole program when it sees one of their names.
#include "base/errors.hpp"
#include "cli/command.hpp"
#include "cli/teaching/summaries.hpp"

namespace cudalab::cli {
namespace {

[[noreturn]] ExitStatus refuse_unbuilt(Context& /*context*/) {
    throw UsageError("this command is not built yet. Start it with ./cudalab.");
}

const Command grade_command("grade", grade_summary, Group::teaching, refuse_unbuilt);
const Command pack_command("pack", pack_summary, Group::teaching, refuse_unbuilt);

}  // namespace
}  // namespace cudalab::cli
