#include "base/channel.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <string>
#include <utility>

#include "base/errors.hpp"

namespace cudalab {

Channel::Channel(Kind kind) {
    std::array<int, 2> ends{};
    if ((kind == Kind::socket ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                              : pipe2(ends.data(), O_CLOEXEC)) != 0)
        throw ToolError(std::string("cannot connect to a process: ") + std::strerror(errno));
    theirs_ = ends[0];
    ours_ = ends[1];
}

Channel::~Channel() {
    close_ours();
    close_theirs();
}

void Channel::close_ours() {
    if (ours_ >= 0) close(std::exchange(ours_, -1));
}

void Channel::close_theirs() {
    if (theirs_ >= 0) close(std::exchange(theirs_, -1));
}

}  // namespace cudalab
