#include "watch/background.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/fork.hpp"
#include "base/supervisor.hpp"

namespace cudalab::watch {
namespace {

// The last byte of a message, which also shows that it is whole.
constexpr char returned = '\1';
constexpr char threw = '\2';

void send(int channel, std::string_view message) {
    for (ssize_t sent = 0; sent >= 0 && !message.empty();) {
        sent = write(channel, message.data(), message.size());
        if (sent > 0) message.remove_prefix(sent);
    }
}

[[noreturn]] void do_work(const std::function<std::string()>& work, int channel) {
    try {
        send(channel, work() + returned);
    } catch (const std::exception& error) {
        send(channel, std::string(error.what()) + threw);
    }
    _exit(0);
}

/// Away from the terminal, its keys and signals reach only the program that draws on it.
void leave_terminal() {
    setsid();
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nothing, stream);
}

void keep(const std::function<std::string()>& work, int channel) {
    const sigset_t signals = block_signals({SIGTERM, SIGCHLD});
    leave_terminal();
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    const ScratchFolder scratch;
    setenv("TMPDIR", scratch.path().c_str(), 1);
    const pid_t worker = fork_child();
    if (worker == 0) do_work(work, channel);
    while (waitpid(worker, nullptr, WNOHANG) == 0 && sigwaitinfo(&signals, nullptr) != SIGTERM) {
    }
    end_descendants();
}

}  // namespace

Background::Background(const std::function<std::string()>& work) : keeper_(fork_child(SIGTERM)) {
    if (keeper_ == 0) {
        channel_.close_ours();
        try {
            keep(work, channel_.theirs());
        } catch (const std::exception& error) {
            send(channel_.theirs(), std::string(error.what()) + threw);
        }
        _exit(0);
    }
    channel_.close_theirs();
    fcntl(descriptor(), F_SETFL, O_NONBLOCK);
}

Background::~Background() {
    kill(keeper_, SIGTERM);
    waitpid(keeper_, nullptr, 0);
}

std::optional<std::string> Background::result() {
    std::array<char, 4096> chunk;
    for (ssize_t count = 0; (count = read(descriptor(), chunk.data(), chunk.size())) != 0;) {
        if (count < 0) return std::nullopt;
        received_.append(chunk.data(), count);
    }
    std::string text = received_.substr(0, received_.size() - 1);
    if (received_.ends_with(returned)) return text;
    throw ToolError(received_.ends_with(threw) ? text : "something killed it before it finished.");
}

}  // namespace cudalab::watch
