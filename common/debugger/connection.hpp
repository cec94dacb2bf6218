/// @file
/// A socket between the debugger and one process of the learner's program.
#pragma once

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <utility>

#include "debugger/messages.hpp"

namespace cudalab::debugger {

/// The name is in Linux's abstract namespace, so it leaves no file behind.
inline sockaddr_un address_named(const std::string& name) {
    sockaddr_un address{.sun_family = AF_UNIX};
    name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
    return address;
}

class Connection {
public:
    explicit Connection(int socket = -1) : socket_(socket) {}
    Connection(Connection&& other) noexcept : socket_(std::exchange(other.socket_, -1)) {}
    Connection& operator=(Connection other) noexcept {
        std::swap(socket_, other.socket_);
        return *this;
    }
    ~Connection() {
        if (socket_ >= 0) close(socket_);
    }

    int socket() const { return socket_; }
    bool is_open() const { return socket_ >= 0; }

    /// Also true once the other end has gone.
    bool has_input() const {
        pollfd state{socket_, POLLIN, 0};
        return poll(&state, 1, 0) > 0;
    }

    /// If the other end has gone, the next receive() says so.
    template <typename Message>
    void send(Message message) const {
        worker::ByteCodec body;
        body(message);
        worker::ByteCodec framed;
        framed(body.output);
        for (std::string_view rest = framed.output; !rest.empty();) {
            const ssize_t count = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
            if (count < 0 && errno != EINTR) return;
            rest.remove_prefix(std::max<ssize_t>(count, 0));
        }
    }

    /// Nothing if the other end has gone.
    /// @throws std::runtime_error for a damaged message.
    template <typename Message>
    std::optional<Message> receive() const {
        constexpr std::uint32_t largest = 1 << 28;
        std::uint32_t size = 0;
        if (!fill(reinterpret_cast<char*>(&size), sizeof size) || size > largest)
            return std::nullopt;
        std::string body(size, 0);
        if (!fill(body.data(), size)) return std::nullopt;
        Message message;
        worker::ByteCodec{body}(message);
        return message;
    }

private:
    bool fill(char* bytes, std::size_t size) const {
        for (std::size_t have = 0; have < size;) {
            const ssize_t count = recv(socket_, bytes + have, size - have, 0);
            if (count == 0 || (count < 0 && errno != EINTR)) return false;
            have += std::max<ssize_t>(count, 0);
        }
        return true;
    }

    int socket_;
};

}  // namespace cudalab::debugger
