#include "labkit/worker_process.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <reproc++/reproc.hpp>

namespace labkit {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::size_t largest_reply = std::size_t{1} << 28;

/// Appends what is waiting, until there is more than `limit`. Returns false at the end of input.
template <typename Buffer>
bool drain(int socket, Buffer& buffer, std::size_t limit) {
    std::array<char, 1 << 16> chunk;
    while (buffer.size() <= limit) {
        const ssize_t count = recv(socket, chunk.data(), chunk.size(), MSG_DONTWAIT);
        if (count <= 0) return count < 0 && (errno == EAGAIN || errno == EINTR);
        buffer.insert(buffer.end(), chunk.begin(), chunk.begin() + count);
    }
    return true;
}

reproc::redirect to_socket(int socket) {
    return {reproc::redirect::handle_, socket, nullptr, nullptr};
}

}  // namespace

WorkerProcess::Connection::Connection() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot connect to a worker");
    }
    ours = ends[0];
    theirs = ends[1];
}

WorkerProcess::Connection::~Connection() {
    close(ours);
    if (theirs >= 0) close(theirs);
}

WorkerProcess::WorkerProcess(const Job& job, const std::string& library)
    : process_(std::make_unique<reproc::process>()) {
    reproc::options options;
    options.working_directory = job.source_folder.c_str();
    options.redirect.in = to_socket(channel_.theirs);
    options.redirect.out = to_socket(output_.theirs);
    options.redirect.err = to_socket(errors_.theirs);
    options.stop.first = {reproc::stop::kill, reproc::infinite};
    if (const auto error = process_->start(std::array{job.worker, job.runtime, library}, options)) {
        throw std::system_error(error, "cannot start " + job.worker);
    }
    pid_ = process_->pid().first;
    for (Connection* connection : {&channel_, &output_, &errors_})
        close(std::exchange(connection->theirs, -1));

    const Exchange greeting = listen({1 << 20, 120s, 120s});
    if (!greeting.reply || greeting.reply->ending != Reply::Ending::returned) {
        throw std::runtime_error("the worker did not start: " +
                                 (greeting.reply ? greeting.reply->detail : greeting.errors));
    }
}

WorkerProcess::~WorkerProcess() {
    kill(-pid_, SIGKILL);
}

Exchange WorkerProcess::ask(const Request& request, const Limits& limits) {
    send_message(channel_.ours, encode(request));
    return listen(limits);
}

std::chrono::nanoseconds WorkerProcess::processor_time() const {
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

Exchange WorkerProcess::listen(const Limits& limits) {
    Exchange exchange;
    Bytes received;
    const Clock::time_point start = Clock::now();
    Clock::time_point last_active = start;
    auto time_used = processor_time();
    const auto cut_off = [&](Exchange::Cutoff reason) {
        exchange.cutoff = reason;
        return std::move(exchange);
    };

    std::array<pollfd, 3> sockets{
        {{channel_.ours, POLLIN, 0}, {output_.ours, POLLIN, 0}, {errors_.ours, POLLIN, 0}}};
    while (true) {
        poll(sockets.data(), sockets.size(), sockets[0].fd < 0 ? 1 : 50);
        // Asked first, so that all that it wrote before it ended is read below.
        const auto [status, still_running] = process_->wait(0ms);
        if (!drain(channel_.ours, received, largest_reply)) sockets[0].fd = -1;
        if (!drain(output_.ours, exchange.output, limits.output_bytes)) sockets[1].fd = -1;
        if (!drain(errors_.ours, exchange.errors, limits.output_bytes)) sockets[2].fd = -1;
        if (std::max(exchange.output.size(), exchange.errors.size()) > limits.output_bytes) {
            return cut_off(Exchange::Cutoff::flooded);
        }

        if (message_size(received) > largest_reply) return cut_off(Exchange::Cutoff::garbled);
        if (!exchange.reply && received.size() >= message_size(received)) {
            try {
                exchange.reply = decode_reply(received);
            } catch (const std::exception&) {
                return cut_off(Exchange::Cutoff::garbled);
            }
        }
        if (exchange.reply && exchange.reply->ending != Reply::Ending::dying) return exchange;
        if (!still_running) {
            exchange.exit_status = status;
            return exchange;
        }

        const Clock::time_point now = Clock::now();
        if (const auto used = processor_time(); std::exchange(time_used, used) != used)
            last_active = now;
        if (now - start > limits.total) return cut_off(Exchange::Cutoff::overran);
        if (now - last_active > limits.idle) return cut_off(Exchange::Cutoff::blocked);
    }
}

}  // namespace labkit
