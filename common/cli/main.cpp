// Turns what a command throws, or fails to write, into an exit status. It stands apart from the
// parser because clang-tidy would otherwise follow main() through all of CLI11.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "base/errors.hpp"
#include "cli/command.hpp"

namespace {

/// Makes a write that goes nowhere fail, where it would end this process or land in another file.
void let_lost_writes_fail() {
    // Unlike SIG_IGN, a handler is not passed on to the programs that we start.
    for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, [](int) {});
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
    }
}

bool was_all_written(std::FILE* stream) {
    return std::fflush(stream) == 0 && std::ferror(stream) == 0;
}

}  // namespace

int main(int argc, char** argv) {
    using namespace cudalab;
    let_lost_writes_fail();
    try {
        const cli::ExitStatus status = cli::run_command_line(argc, argv);
        if (was_all_written(stdout)) return status;
        throw ToolError("the result could not be written. Is the disk full, or the pipe closed?");
    } catch (const std::exception& error) {
        std::fprintf(stderr, "cudalab: %s\n", report::printable(error.what()).c_str());
        return dynamic_cast<const UsageError*>(&error) != nullptr ? cli::bad_usage
                                                                  : cli::tool_fault;
    }
}
