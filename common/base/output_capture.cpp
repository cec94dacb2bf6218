#include "base/output_capture.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>

namespace cudalab {

OutputCapture::OutputCapture(std::size_t limit) {
    text_ = std::async(std::launch::async, [source = channel_.ours(), limit] {
        std::string text;
        std::array<char, 1 << 16> chunk;
        for (ssize_t count = 0; (count = read(source, chunk.data(), chunk.size())) > 0;)
            text.append(chunk.data(), std::min<std::size_t>(count, limit - text.size()));
        return text;
    });
}

OutputCapture::~OutputCapture() {
    shutdown(sink(), SHUT_WR);
}

std::string OutputCapture::take() {
    shutdown(sink(), SHUT_WR);
    return text_.get();
}

}  // namespace cudalab
