#include "debugger/target.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <csignal>
#include <random>

#include "base/errors.hpp"

namespace cudalab::debugger {

using namespace std::chrono_literals;

Target::Target(const Subject& subject, const Audience& audience)
    : subject_(subject),
      audience_(audience),
      listener_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)),
      process_(start()) {
    output_.close_theirs();
    requests_.close_theirs();
    if (!subject.message_file)
        worker::send_message(requests_.ours(), worker::encode(subject.request));
}

Process Target::start() {
    std::random_device random;
    const std::string name = fmt::format("cudalab-debug-{:08x}{:08x}", random(), random());
    const sockaddr_un address = address_named(name);
    if (bind(listener_.socket(), reinterpret_cast<const sockaddr*>(&address), sizeof address) !=
            0 ||
        listen(listener_.socket(), SOMAXCONN) != 0)
        throw ToolError(std::string("the debugger cannot open a socket: ") + std::strerror(errno));
    Command command = subject_.command;
    command.environment[socket_variable] = name;
    if (const auto& file = subject_.request.settings.resources_file; file && subject_.resources) {
        fs::remove(*file);
        resources_.emplace(*file, subject_.resources);
    }
    if (!subject_.message_file)
        return {command, {requests_.theirs(), output_.theirs(), output_.theirs()}};

    const worker::Bytes request = worker::encode(subject_.request);
    replace_file(*subject_.message_file, std::string(request.begin(), request.end()));
    const Connection input(open(subject_.input.c_str(), O_RDONLY | O_CLOEXEC));
    if (!input.is_open())
        throw UsageError(fmt::format("{} cannot be read.", subject_.input.string()));
    return {command, {input.socket(), output_.theirs(), output_.theirs()}};
}

void Target::show_output() {
    if (const auto held = std::exchange(held_output_, std::nullopt); held && !held->empty())
        audience_.program_printed(*held);
}

bool Target::relay_output() {
    constexpr std::size_t most_held = 1 << 24;
    std::array<char, 1 << 16> chunk;
    const ssize_t count = recv(output_.ours(), chunk.data(), chunk.size(), MSG_DONTWAIT);
    if (count == 0) output_.close_ours();
    if (count <= 0) return false;
    const std::string_view text(chunk.data(), count);
    if (!held_output_) {
        audience_.program_printed(text);
    } else if (held_output_->size() < most_held) {
        *held_output_ += text;
    }
    return true;
}

bool Target::read_replies() {
    std::array<std::uint8_t, 1 << 16> chunk;
    ssize_t count = 0;
    while ((count = recv(requests_.ours(), chunk.data(), chunk.size(), MSG_DONTWAIT)) > 0)
        received_.insert(received_.end(), chunk.begin(), chunk.begin() + count);
    if (count == 0) requests_.close_ours();
    for (std::size_t size = 0; (size = worker::message_size(received_)) <= received_.size();) {
        const auto end = received_.begin() + static_cast<std::ptrdiff_t>(size);
        replies_.push_back(worker::decode_reply({received_.begin(), end}));
        received_.erase(received_.begin(), end);
    }
    // The first only says that the worker has started.
    return replies_.size() > 1;
}

void Target::suspend_host() {
    ucred host{};
    socklen_t size = sizeof host;
    // With something to read, it is waiting for us, or has ended.
    if (host_.is_open() && !host_.has_input() &&
        getsockopt(host_.socket(), SOL_SOCKET, SO_PEERCRED, &host, &size) == 0 && host.pid > 0 &&
        kill(host.pid, SIGSTOP) == 0)
        suspended_ = host.pid;
}

void Target::resume_host() {
    if (const std::optional<pid_t> host = std::exchange(suspended_, std::nullopt))
        kill(*host, SIGCONT);
}

Connection Target::accept_replica() const {
    Connection connection(accept4(listener_.socket(), nullptr, nullptr, SOCK_CLOEXEC));
    ucred peer{};
    socklen_t size = sizeof peer;
    const bool is_ours =
        getsockopt(connection.socket(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
        peer.uid == geteuid();
    return is_ours ? std::move(connection) : Connection();
}

Target::Wakening Target::await(const Connection* socket) {
    constexpr int milliseconds_between_looks = 50;
    while (true) {
        std::array<pollfd, 5> awaited{{{output_.ours(), POLLIN},
                                       {listener_.socket(), POLLIN},
                                       {(socket != nullptr ? *socket : host_).socket(), POLLIN},
                                       {requests_.ours(), POLLIN},
                                       {audience_.interrupts, POLLIN}}};
        const auto& [output, newcomer, wanted, reply, interrupt] = awaited;
        poll(awaited.data(), awaited.size(), milliseconds_between_looks);
        if (interrupt.revents != 0 && audience_.wants_to_interrupt()) return Wakening::interrupt;
        if (output.revents != 0 && relay_output()) continue;
        if (newcomer.revents != 0) {
            if (has_connected_) return Wakening::newcomer;
            host_ = accept_replica();
            has_connected_ = host_.is_open();
            continue;
        }
        if (wanted.revents != 0) return Wakening::ready;
        // A worker then ends by itself.
        if (reply.revents != 0 && read_replies()) requests_.close_ours();
        if (socket == nullptr && process_.wait_for(0ms) && !host_.has_input())
            return Wakening::ready;
    }
}

std::optional<Event> Target::host_event() {
    if (host_.has_input()) {
        if (std::optional<Event> event = host_.receive<Event>()) return event;
    }
    host_ = Connection();
    finish();
    return std::nullopt;
}

void Target::finish() {
    std::optional<int> status;
    while (!(status = process_.wait_for(2ms))) {
        while (relay_output()) {
        }
        if (read_replies()) requests_.close_ours();
    }
    read_replies();
    // A child of the program's may go on printing for ever.
    for (int chunks = 0; chunks < 100 && relay_output(); ++chunks) {
    }
    if (subject_.message_file && has_connected_ && fs::exists(*subject_.message_file)) {
        const std::string reply = read_file(*subject_.message_file);
        replies_ = {{}, worker::decode_reply({reply.begin(), reply.end()})};
    }
    if (!replies_.empty() && replies_.back().ending == worker::Reply::Ending::broken)
        throw ToolError(replies_.back().detail);
    ending_ = {replies_.size() > 1 ? std::optional(replies_.back()) : std::nullopt, *status};
    if (!has_connected_) {
        show_output();
        throw ToolError("the debugger's engine did not start.");
    }
}

}  // namespace cudalab::debugger
