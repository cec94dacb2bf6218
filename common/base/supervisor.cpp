#include "base/supervisor.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <random>
#include <sstream>

#include "base/exit_status.hpp"
#include "base/files.hpp"

namespace cudalab {
namespace {

void kill_children() {
    for (const fs::path& process : fs::directory_iterator("/proc")) {
        const pid_t id = std::atoi(process.filename().c_str());  // NOLINT(bugprone-unchecked-*)
        std::string status;
        if (id == 0 || !std::getline(std::ifstream(process / "stat"), status, '\0')) continue;
        // It reads "id (name) state parent ...", and the name may hold anything.
        char state = 0;
        pid_t parent = 0;
        std::istringstream(status.substr(status.rfind(')') + 1)) >> state >> parent;
        if (parent == getpid()) kill(id, SIGKILL);
    }
}

sigset_t awaited_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        // `nohup` ignores one of them, and that must hold.
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
    }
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
    const sigset_t signals = awaited_signals();
    sigset_t before;
    std::signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &before);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t supervisor = getpid();
    const pid_t child = fork();
    if (child > 0) {
        const int signal = await(child, signals);
        end_descendants();
        remove_scratch_folders(prefix);
        end_by(signal);
    }
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != supervisor) _exit(EXIT_FAILURE);
    }
    sigprocmask(SIG_SETMASK, &before, nullptr);
}

// A killed process's orphans become our children, so each round reaches one level more.
void end_descendants() {
    do {
        kill_children();
    } while (wait(nullptr) > 0);
}

}  // namespace cudalab
