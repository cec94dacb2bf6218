#include "debugger/engine/replica.hpp"

#include <fcntl.h>

#include <csignal>

#include "debugger/engine/answers.hpp"

namespace cudalab::debugger {
namespace {

using namespace std::chrono_literals;

constexpr Time ops_between_looks = 1 << 12;

std::chrono::nanoseconds processor_time() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace

Connection connect_to_debugger() {
    static const sockaddr_un address = address_named(std::getenv(socket_variable));
    const Connection low(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (connect(low.socket(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        return Connection();
    // Out of the way of the numbers that a program expects to get.
    return Connection(fcntl(low.socket(), F_DUPFD_CLOEXEC, 100));
}

void Replica::run(sim::Grid& grid) {
    std::signal(SIGCHLD, SIG_IGN);
    grid.add(*this);
    grid.finish();
    ++moment_.time;
    moment_.has_ended = true;
    moment_.stop = nullptr;
    for (const auto& trigger : triggers_) trigger->after_op();
    if (moment_.execution == nullptr) connection_.send(Event{.launch = info_of(moment_)});
    while (true) pause();
}

void Replica::starting(const sim::ExecutionState& execution, const sim::Op& op) {
    const bool is_first = std::exchange(moment_.execution, &execution) == nullptr;
    if (!is_first) ++moment_.time;
    for (const auto& trigger : triggers_) trigger->after_op();
    moment_.stop = moment_.tracker.starting(execution, op);
    if (moment_.stop != nullptr) moment_.history.add(moment_.warp(), {moment_.time, *moment_.stop});
    if (is_first) connection_.send(Event{.launch = info_of(moment_)});
    offer_op();
    if (caught_ && moment_.time % ops_between_looks == 0) look_up_from_work();
    while (should_pause()) {
        pause();
        offer_op();
    }
    moment_.previous = PastOp::of(execution, op);
}

void Replica::offer_op() {
    for (const auto& trigger : triggers_) {
        trigger->before_op();
        if (moment_.stop != nullptr) trigger->at_line();
    }
}

void Replica::accessed(const sim::Access& access) {
    for (const auto& trigger : triggers_) trigger->accessed(access);
}

void Replica::block_finished(std::uint64_t block, std::span<const sim::Region> /*shared*/) {
    const std::uint64_t threads = moment_.launch.shape.block.count();
    moment_.history.forget(block * threads, threads);
    for (const auto& trigger : triggers_) trigger->block_finished(block);
}

bool Replica::should_pause() {
    constexpr Time longest_wait_for_a_line = 1 << 16;
    return !caught_ || caught_->is_done || moment_.time >= caught_->search.until ||
           (interrupted_at_ &&
            (moment_.stop != nullptr || moment_.time > *interrupted_at_ + longest_wait_for_a_line));
}

void Replica::look_up_from_work() {
    if (connection_.has_input()) {
        if (!connection_.receive<Question>()) _exit(0);
        interrupted_at_ = moment_.time;
    }
    if (processor_time() - last_copied_ <
            std::max<std::chrono::nanoseconds>(10ms, 8 * copying_time_) ||
        !copy())
        return;
    triggers_.clear();
    caught_.reset();
}

bool Replica::copy() {
    const std::chrono::nanoseconds start = processor_time();
    // It connects first, so that the debugger knows of the copy before it has our answer.
    Connection theirs = connect_to_debugger();
    const bool is_copy = fork() == 0;
    if (is_copy) {
        connection_ = std::move(theirs);
        connection_.send(Event{.launch = {moment_.launch.number}, .time = moment_.time});
    } else {
        last_copied_ = processor_time();
        copying_time_ = last_copied_ - start;
    }
    return is_copy;
}

bool Replica::begin_search(const Search& search) try {
    if (moment_.has_ended) {
        connection_.send(Answer{.time = moment_.time, .has_ended = true});
        return false;
    }
    triggers_ = triggers_for(moment_, caught_.emplace(search));
    interrupted_at_.reset();
    last_copied_ = processor_time();
    return true;
} catch (const sim::variables::Problem& problem) {
    caught_.reset();
    connection_.send(Answer{problem.what()});
    return false;
}

void Replica::pause() {
    if (caught_) {
        const bool is_complete =
            caught_->is_done || moment_.has_ended || moment_.time >= caught_->search.until;
        connection_.send(Answer{"", moment_.time, moment_.has_ended, !is_complete, caught_->hits});
    }
    triggers_.clear();
    caught_.reset();
    while (const std::optional<Question> question = connection_.receive<Question>()) {
        if (question->kind == Question::Kind::search) {
            if (begin_search(question->search)) return;
        } else if (question->kind == Question::Kind::copy) {
            copy();
        } else if (question->kind != Question::Kind::interrupt) {
            try {
                connection_.send(answer_to(*question, moment_));
            } catch (const sim::variables::Problem& problem) {
                connection_.send(Answer{.problem = problem.what(), .names = problem.names});
            }
        }
    }
    _exit(0);
}

}  // namespace cudalab::debugger
