#include "worker/loader/test_socket.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "worker/loader/runtime.hpp"

namespace cudalab::worker {
namespace {

int channel = -1;

}  // namespace

std::optional<Request> receive_request() {
    Bytes message;
    while (message.size() < message_size(message)) {
        const std::size_t have = message.size();
        message.resize(message_size(message));
        const std::size_t wanted = message.size() - have;
        if (std::cmp_not_equal(recv(channel, message.data() + have, wanted, MSG_WAITALL), wanted)) {
            return std::nullopt;
        }
    }
    return decode_request(message);
}

void connect_to_test() {
    channel = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 100);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    // Its own group lets the test end whatever an answer starts.
    setsid();
    leave_nothing_behind();
    // As on a terminal, so that lines printed before a crash are not lost.
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
}

void reply_to_test(const Reply& reply) {
    std::fflush(stdout);
    std::fflush(stderr);
    send_message(channel, encode(reply));
}

}  // namespace cudalab::worker
