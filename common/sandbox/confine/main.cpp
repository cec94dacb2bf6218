// Runs a command that is not trusted, watches what it uses, and ends all that it started.
//
//   cudalab-confine --OPTION VALUE... -- COMMAND...
//
// It exits as the command did, or with a status of base/exit_status.hpp.
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <map>

#include "base/exit_status.hpp"
#include "base/fork.hpp"
#include "sandbox/confine/plan.hpp"

namespace cudalab::confine {
namespace {

void set_option(Plan& plan, const std::string& name, const std::string& value) {
    using enum Plan::Mechanism;
    using enum Plan::Role;
    const std::map<std::string, Plan::Mechanism> mechanisms{
        {"bubblewrap", bubblewrap}, {"landlock", landlock}, {"user", user}, {"none", none}};
    const std::map<std::string, Plan::Role> roles{
        {"compiler", compiler}, {"simulator", simulator}, {"gpu", gpu}};
    const std::map<std::string, std::vector<std::string>*> lists{{"--read", &plan.readable},
                                                                 {"--device", &plan.devices},
                                                                 {"--secret", &plan.secrets},
                                                                 {"--set", &plan.environment}};
    if (name == "--mechanism") {
        plan.mechanism = mechanisms.at(value);
    } else if (name == "--role") {
        plan.role = roles.at(value);
    } else if (name == "--files") {
        plan.writes_files = value == "written";
    } else if (name == "--scratch") {
        plan.scratch = value;
    } else if (name == "--memory") {
        plan.memory_mib = std::stoul(value);
    } else if (name == "--seconds") {
        plan.seconds = std::stoul(value);
    } else {
        lists.at(name)->push_back(value);
    }
}

Plan parse(const std::vector<std::string>& words) try {
    Plan plan;
    std::size_t at = 0;
    for (; words.at(at) != "--"; at += 2) set_option(plan, words.at(at), words.at(at + 1));
    do {
        plan.command.push_back(words.at(++at));
    } while (at + 1 < words.size());
    return plan;
} catch (const std::logic_error&) {
    throw std::runtime_error("this program is run by `cudalab grade`");
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

/// Returns only by throwing.
void become_command(Plan plan, pid_t watcher, const std::vector<int>& output) {
    for (std::size_t at = 0; at < output.size(); ++at)
        checked(dup2(output[at], STDOUT_FILENO + static_cast<int>(at)), "redirect output");
    // It has no terminal then, and the filter keeps all that it starts in this group.
    checked(setsid(), "start a session");
    restrict_self(plan);
    // Only now, because a change of user clears it.
    follow_parent(watcher, SIGKILL);
    if (plan.mechanism != Plan::Mechanism::none) filter_system_calls(plan);
    checked(execve(plan.command.front().c_str(), pointers_to(plan.command).data(),
                   pointers_to(plan.environment).data()),
            "run " + plan.command.front());
}

void pass_on(int file, std::FILE* stream) {
    std::string text(most_compiler_output_mib * mebibyte, '\0');
    std::fwrite(text.data(), 1, checked(pread(file, text.data(), text.size(), 0), "read output"),
                stream);
}

int run(const Plan& plan) {
    const sigset_t signals = block_signals({SIGCHLD, SIGTERM, SIGINT, SIGHUP});
    std::signal(SIGCHLD, SIG_DFL);
    checked(prctl(PR_SET_PDEATHSIG, SIGTERM), "follow the grader");
    checked(prctl(PR_SET_CHILD_SUBREAPER, 1), "adopt orphans");
    // The command may have our uid, and must not reach us through /proc.
    checked(prctl(PR_SET_DUMPABLE, 0), "hide from the command");

    // A worker's output is limited by the test that reads it.
    std::vector<int> output;
    while (plan.role == Plan::Role::compiler && output.size() < 2)
        output.push_back(checked(memfd_create("output", MFD_CLOEXEC), "collect output"));

    const pid_t watcher = getpid();
    const pid_t child = fork_child();
    if (child == 0) become_command(plan, watcher, output);
    const Ending ending = watch(child, plan, output, signals);
    if (!output.empty()) {
        pass_on(output[0], stdout);
        pass_on(output[1], stderr);
    }
    if (ending.limit.empty()) return ending.status;
    std::fprintf(stderr, "\n%s\n", ending.limit.c_str());
    return over_limit_status;
}

}  // namespace
}  // namespace cudalab::confine

int main(int argc, char** argv) try {
    using namespace cudalab::confine;
    return run(parse({argv + 1, argv + argc}));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return cudalab::machine_fault_status;
}
