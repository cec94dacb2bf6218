#include "base/supervisor.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "base/exit_status.hpp"
#include "base/files.hpp"
#include "base/fork.hpp"
#include "base/process_table.hpp"

namespace cudalab {
namespace {

/// `nohup` ignores SIGHUP, and that must hold.
sigset_t block_awaited_signals() {
    sigset_t signals = block_signals({SIGCHLD});
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
    }
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    return signals;
}

/// Exits as the child does, or returns the signal that ended it or was sent to us.
int await(pid_t child, const sigset_t& signals) {
    while (true) {
        const int signal = sigwaitinfo(&signals, nullptr);
        if (signal > 0 && signal != SIGCHLD) return signal;
        int status = 0;
        for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (ended != child) continue;
            if (WIFSIGNALED(status)) return WTERMSIG(status);
            _exit(WEXITSTATUS(status));
        }
    }
}

void remove_scratch_folders(const std::string& prefix) {
    std::error_code ignored;
    for (const fs::path& entry :
         fs::directory_iterator(fs::temp_directory_path(ignored), ignored)) {
        if (entry.filename().string().starts_with(prefix)) fs::remove_all(entry, ignored);
    }
}

[[noreturn]] void end_by(int signal) {
    const rlimit no_core_dump{};
    setrlimit(RLIMIT_CORE, &no_core_dump);
    std::signal(signal, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal);
    sigprocmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(signal);
    // The first process of a container is immune to its own signals.
    _exit(signal_base + signal);
}

}  // namespace

const std::string& scratch_prefix() {
    static const std::string prefix = fmt::format("cudalab-{:08x}-", std::random_device()());
    return prefix;
}

void continue_under_supervisor() {
    const std::string& prefix = scratch_prefix();
    std::signal(SIGCHLD, SIG_DFL);
    const sigset_t signals = block_awaited_signals();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t child = fork_child();
    if (child == 0) return;

    const int signal = await(child, signals);
    end_descendants();
    remove_scratch_folders(prefix);
    end_by(signal);
}

// A killed process's orphans become our children, so each round reaches one level more.
void end_descendants() {
    do {
        for (const int process : all_processes()) {
            if (parent_of(process) == getpid()) kill(process, SIGKILL);
        }
    } while (wait(nullptr) > 0);
}

}  // namespace cudalab
