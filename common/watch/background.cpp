#include "watch/background.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/supervisor.hpp"

namespace cudalab::watch {
namespace {

// The last byte of a message, which also shows that it is whole.
constexpr char returned = '\1';
constexpr char threw = '\2';

void send(int pipe, std::string_view message) {
    for (ssize_t sent = 0; sent >= 0 && !message.empty();) {
        sent = write(pipe, message.data(), message.size());
        if (sent > 0) message.remove_prefix(sent);
    }
}

[[noreturn]] void do_work(const std::function<std::string()>& work, int pipe) {
    unblock_signals();
    try {
        send(pipe, work() + returned);
    } catch (const std::exception& error) {
        send(pipe, std::string(error.what()) + threw);
    }
    _exit(0);
}

/// Away from the terminal, its keys and signals reach only the program that draws on it.
void leave_terminal() {
    setsid();
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nothing, stream);
}

void keep(const std::function<std::string()>& work, int pipe, pid_t owner) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    leave_terminal();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != owner) return;

    const ScratchFolder scratch;
    setenv("TMPDIR", scratch.path().c_str(), 1);
    const pid_t worker = fork();
    if (worker == 0) do_work(work, pipe);
    while (waitpid(worker, nullptr, WNOHANG) == 0 && sigwaitinfo(&signals, nullptr) != SIGTERM) {
    }
    end_descendants();
}

}  // namespace

void unblock_signals() {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
}

Background::Background(const std::function<std::string()>& work) {
    const pid_t owner = getpid();
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) == 0) keeper_ = fork();
    if (keeper_ < 0)
        throw ToolError(fmt::format("cannot start a process: {}", std::strerror(errno)));
    if (keeper_ == 0) {
        try {
            keep(work, ends[1], owner);
        } catch (const std::exception& error) {
            send(ends[1], std::string(error.what()) + threw);
        }
        _exit(0);
    }
    close(ends[1]);
    pipe_ = ends[0];
    fcntl(pipe_, F_SETFL, O_NONBLOCK);
}

Background::~Background() {
    kill(keeper_, SIGTERM);
    waitpid(keeper_, nullptr, 0);
    close(pipe_);
}

std::optional<std::string> Background::result() {
    std::array<char, 4096> chunk;
    for (ssize_t count = 0; (count = read(pipe_, chunk.data(), chunk.size())) != 0;) {
        if (count < 0) return std::nullopt;
        received_.append(chunk.data(), count);
    }
    std::string text = received_.substr(0, received_.size() - 1);
    if (received_.ends_with(returned)) return text;
    throw ToolError(received_.ends_with(threw) ? text : "something killed it before it finished.");
}

}  // namespace cudalab::watch
