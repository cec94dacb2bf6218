#include "worker/worker_process.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>

#include "base/exit_status.hpp"
#include "base/process_table.hpp"

namespace cudalab::worker {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::size_t largest_reply = std::size_t{1} << 28;
constexpr auto starting_time = 120s;
/// How long a worker may be kept waiting for a processor before the test gives up without a
/// verdict.
constexpr auto patience = 15min;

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

/// Returns how many bytes went. It never waits, since an answer can make its worker stop reading.
std::size_t send_some(int socket, std::span<const std::uint8_t> bytes) {
    if (bytes.empty()) return 0;
    return std::max<ssize_t>(send(socket, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL),
                             0);
}

/// The process that wrote what is waiting, as the kernel tells it, or 0.
int sender_of_next(int socket) {
    char first = 0;
    iovec data{&first, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(ucred))> control{};
    msghdr message{.msg_iov = &data,
                   .msg_iovlen = 1,
                   .msg_control = control.data(),
                   .msg_controllen = control.size()};
    ucred sender{};
    if (recvmsg(socket, &message, MSG_PEEK | MSG_DONTWAIT) == 1 && message.msg_controllen != 0)
        std::memcpy(&sender, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof sender);
    return sender.pid;
}

}  // namespace

WorkerFolder::WorkerFolder(const Job& job, std::vector<Artifact>& code, const InputFiles& inputs)
    : path(job.source_folder + "-XXXXXX") {
    if (mkdtemp(path.data()) == nullptr)
        throw std::system_error(errno, std::generic_category(), "cannot make a worker's folder");
    fs::copy(job.source_folder, path, fs::copy_options::recursive);
    for (const auto& [name, bytes] : inputs) replace_file(fs::path(path) / name, bytes);
    for (int count = 0; Artifact& artifact : code) {
        for (std::optional<std::string>* file : {&artifact.host, &artifact.ptx}) {
            if (!*file) continue;
            const std::string copy = "./cudalab-artifact-" + std::to_string(count++);
            fs::copy_file(**file, fs::path(path) / copy);
            *file = copy;
        }
    }
}

WorkerFolder::~WorkerFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
}

WorkerProcess::WorkerProcess(const Job& job, std::vector<Artifact> code, const InputFiles& inputs)
    : code_(std::move(code)),
      is_confined_(!job.launcher.empty()),
      process_(start(job, inputs)),
      pid_(process_.id()) {
    for (Channel* channel : {&channel_, &output_, &errors_}) channel->close_theirs();
    await_greeting();
}

WorkerProcess::~WorkerProcess() {
    kill(-pid_, SIGKILL);
    // A launcher ends by itself once it has cleared up after its worker.
    if (is_confined_) process_.wait_for(10s);
}

Process WorkerProcess::start(const Job& job, const InputFiles& inputs) {
    const int on = 1;
    setsockopt(channel_.ours(), SOL_SOCKET, SO_PASSCRED, &on, sizeof on);

    Command command{job.launcher, job.source_folder};
    if (is_confined_ || !inputs.empty()) {
        folder_ = std::make_shared<WorkerFolder>(job, code_, inputs);
        std::ranges::replace(command.words, std::string(worker_folder), folder_->path);
        command.folder = folder_->path;
    }
    command.words.insert(command.words.end(), {job.worker, job.runtime, "serve"});
    return {command, {channel_.theirs(), output_.theirs(), errors_.theirs()}};
}

void WorkerProcess::await_greeting() {
    pollfd channel{channel_.ours(), POLLIN, 0};
    if (poll(&channel, 1, std::chrono::milliseconds(starting_time).count()) == 0)
        throw std::runtime_error("the worker did not start in time");
    const int sender = sender_of_next(channel_.ours());
    if (sender > 0) pid_ = sender;

    const Exchange greeting = listen({1 << 20, starting_time, starting_time});
    if (!greeting.reply || greeting.reply->ending != Reply::Ending::returned) {
        throw std::runtime_error("the worker did not start: " +
                                 (greeting.reply ? greeting.reply->detail : greeting.errors));
    }
    if (is_confined_ && sender <= 0)
        throw std::runtime_error("the worker's process cannot be found");
}

Exchange WorkerProcess::ask(Request request, const Limits& limits) {
    request.code = code_;
    Exchange exchange = listen(limits, encode(request));
    if (is_confined_ && was_ended_from_outside(exchange.exit_status.value_or(0)))
        throw std::runtime_error("something outside ended the worker, perhaps for lack of memory");
    return exchange;
}

Exchange WorkerProcess::listen(const Limits& limits, std::span<const std::uint8_t> unsent) {
    Exchange exchange;
    Bytes received;
    Stopwatch stopwatch(pid_);
    const auto cut_off = [&](Exchange::Cutoff reason) {
        exchange.cutoff = reason;
        return std::move(exchange);
    };

    std::array<pollfd, 3> sockets{
        {{channel_.ours(), POLLIN, 0}, {output_.ours(), POLLIN, 0}, {errors_.ours(), POLLIN, 0}}};
    while (true) {
        unsent = unsent.subspan(send_some(channel_.ours(), unsent));
        sockets[0].events = unsent.empty() ? POLLIN : POLLIN | POLLOUT;
        poll(sockets.data(), sockets.size(), sockets[0].fd < 0 ? 1 : look_interval.count());
        // Asked first, so that all that it wrote before it ended is read below.
        const std::optional<int> status = process_.wait_for(0ms);
        if (!drain(channel_.ours(), received, largest_reply)) sockets[0].fd = -1;
        if (!drain(output_.ours(), exchange.output, limits.output_bytes)) sockets[1].fd = -1;
        if (!drain(errors_.ours(), exchange.errors, limits.output_bytes)) sockets[2].fd = -1;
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
        // A program's files are whole, and its status is known, only once it has ended.
        if (exchange.reply && exchange.reply->ending != Reply::Ending::dying &&
            !exchange.reply->exited)
            return exchange;
        if (status) {
            exchange.exit_status = status;
            return exchange;
        }

        stopwatch.look();
        if (stopwatch.charged() > limits.total) return cut_off(Exchange::Cutoff::overran);
        if (stopwatch.idle() > limits.idle) return cut_off(Exchange::Cutoff::blocked);
        if (stopwatch.elapsed() > limits.total + patience)
            throw std::runtime_error("the machine is too busy to run the answer");
    }
}

}  // namespace cudalab::worker
