#include "cli/unbuilt/refusal.hpp"

namespace cudalab::cli {
namespace {

const Command debug_command("debug", debug_summary, Group::learning, refuse_unbuilt);
const Command doctor_command("doctor", doctor_summary, Group::learning, refuse_unbuilt);
const Command profile_command("profile", profile_summary, Group::learning, refuse_unbuilt);
const Command run_command("run", run_summary, Group::learning, refuse_unbuilt);
const Command view_command("view", view_summary, Group::learning, refuse_unbuilt);

}  // namespace
}  // namespace cudalab::cli
