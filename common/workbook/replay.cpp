#include "workbook/replay.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <reproc++/reproc.hpp>

#include "workbook/errors.hpp"

namespace cudalab {

using namespace std::chrono_literals;

void InputReplay::read_more() {
    constexpr int wait_milliseconds = 5;
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, wait_milliseconds) <= 0) return;
    std::array<char, 1 << 16> chunk;
    const ssize_t count = read(STDIN_FILENO, chunk.data(), chunk.size());
    ended_ = count <= 0;
    if (!ended_) recorded_.append(chunk.data(), count);
}

int InputReplay::run(const std::vector<std::string>& command, const std::optional<Sinks>& unseen) {
    reproc::options options;
    options.redirect.in.type = repeats_ ? reproc::redirect::pipe : reproc::redirect::parent;
    options.redirect.out.type = options.redirect.err.type = reproc::redirect::parent;
    if (unseen) {
        options.redirect.out = {reproc::redirect::handle_, unseen->output, nullptr, nullptr};
        options.redirect.err = {reproc::redirect::handle_, unseen->errors, nullptr, nullptr};
    }
    options.nonblocking = true;
    reproc::process process;
    if (const auto error = process.start(command, options))
        throw ToolError("cannot run " + command.front() + ": " + error.message());

    // A program may close its stdin before it has read all that there is.
    const auto previous_handler = std::signal(SIGPIPE, SIG_IGN);
    const auto start = std::chrono::steady_clock::now();
    bool may_puzzle = unseen && recorded_.empty() && isatty(STDIN_FILENO) != 0;
    for (std::size_t sent = 0;
         repeats_ && (sent < recorded_.size() || !ended_) && process.wait(0ms).second;) {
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
        const auto [count, error] =
            process.write(reinterpret_cast<const std::uint8_t*>(recorded_.data()) + sent,
                          recorded_.size() - sent);
        if (error) process.wait(2ms);
        if (!error) sent += count;
    }
    std::ignore = process.close(reproc::stream::in);
    std::signal(SIGPIPE, previous_handler);
    return process.wait(reproc::infinite).first;
}

}  // namespace cudalab
