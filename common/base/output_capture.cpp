#include "base/output_capture.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "base/errors.hpp"

namespace cudalab {

OutputCapture::OutputCapture(std::size_t limit) {
    // Unlike a pipe, a socket can be ended while something that the program started still holds it.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw ToolError("cannot open a socket for the program's output.");
    sink_ = ends[1];
    text_ = std::async(std::launch::async, [source = ends[0], limit] {
        std::string text;
        std::array<char, 1 << 16> chunk;
        for (ssize_t count = 0; (count = read(source, chunk.data(), chunk.size())) > 0;)
            text.append(chunk.data(), std::min<std::size_t>(count, limit - text.size()));
        close(source);
        return text;
    });
}

OutputCapture::~OutputCapture() {
    shutdown(sink_, SHUT_WR);
    close(sink_);
}

std::string OutputCapture::take() {
    shutdown(sink_, SHUT_WR);
    return text_.get();
}

}  // namespace cudalab
