#include "running/programs/replay.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>

#include "base/channel.hpp"
#include "base/errors.hpp"
#include "base/exit_status.hpp"

namespace cudalab {
namespace {

bool has_lost_its_reader(int stream) {
    pollfd state{stream, 0, 0};
    return poll(&state, 1, 0) > 0 && (state.revents & (POLLERR | POLLHUP)) != 0;
}

bool is_on_full_disk(int stream) {
    struct stat file{};
    struct statvfs disk{};
    if (fstat(stream, &file) != 0) return false;
    if (S_ISCHR(file.st_mode)) return write(stream, "", 0) < 0 && errno == ENOSPC;
    return S_ISREG(file.st_mode) && fstatvfs(stream, &disk) == 0 && disk.f_blocks != 0 &&
           (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) == 0;
}

/// How a program ends says nothing about it, if it had nowhere to print.
void require_output_was_taken(int status) {
    if (status != 0 && (has_lost_its_reader(STDOUT_FILENO) || has_lost_its_reader(STDERR_FILENO)))
        throw ToolError("the pipe for the program's output was closed before the program ended.");
    if ((fcntl(STDOUT_FILENO, F_GETFL) & O_ACCMODE) == O_RDONLY)
        throw ToolError("the program's output had nowhere to go, because stdout is closed.");
    if (fatal_signal(status) == SIGXFSZ || is_on_full_disk(STDOUT_FILENO))
        throw ToolError("there is no room on the disk for what the program writes.");
}

}  // namespace

using namespace std::chrono_literals;

InputReplay::InputReplay(bool repeats)
    : repeats_(repeats),
      start_(isatty(STDIN_FILENO) != 0 ? -1 : lseek(STDIN_FILENO, 0, SEEK_CUR)) {}

bool InputReplay::rewind() const {
    return repeats_ || (start_ >= 0 && lseek(STDIN_FILENO, start_, SEEK_SET) >= 0);
}

void InputReplay::read_more() {
    constexpr int wait_milliseconds = 5;
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, wait_milliseconds) <= 0) return;
    std::array<char, 1 << 16> chunk;
    const ssize_t count = read(STDIN_FILENO, chunk.data(), chunk.size());
    ended_ = count <= 0;
    if (!ended_) recorded_.append(chunk.data(), count);
}

int InputReplay::run(const Command& command, const std::optional<Sinks>& unseen,
                     const Streams& seen) {
    Channel input(Channel::Kind::input_pipe);
    Streams streams = seen;
    if (repeats_) streams.input = input.theirs();
    if (unseen) streams = {streams.input, unseen->output, unseen->errors};
    Process process(command, streams);
    input.close_theirs();
    fcntl(input.ours(), F_SETFL, O_NONBLOCK);

    // A program may close its stdin before it has read all that there is.
    const auto previous_handler = std::signal(SIGPIPE, SIG_IGN);
    const auto start = std::chrono::steady_clock::now();
    bool may_puzzle = unseen && recorded_.empty() && isatty(STDIN_FILENO) != 0;
    for (std::size_t sent = 0;
         repeats_ && (sent < recorded_.size() || !ended_) && !process.wait_for(0ms);) {
        if (may_puzzle && std::chrono::steady_clock::now() - start > 2s) {
            std::fputs(
                "The program is running unseen, on the simulator. If it wants input, type that "
                "now.\n",
                stderr);
            may_puzzle = false;
        }
        if (sent == recorded_.size()) {
            read_more();
            continue;
        }
        const ssize_t count = write(input.ours(), recorded_.data() + sent, recorded_.size() - sent);
        if (count < 0) process.wait_for(2ms);
        if (count > 0) sent += count;
    }
    input.close_ours();
    std::signal(SIGPIPE, previous_handler);
    const int status = process.wait();
    if (!unseen) require_output_was_taken(status);
    return status;
}

}  // namespace cudalab
