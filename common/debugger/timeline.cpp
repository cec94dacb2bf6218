#include "debugger/timeline.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "debugger/wording.hpp"

namespace cudalab::debugger {
namespace {

using Wakening = Target::Wakening;

constexpr const char* replica_lost =
    "A copy of the program has died, perhaps for lack of memory. `run` starts again.";

/// At worst, each has a copy of all device memory.
std::size_t most_replicas(const LaunchInfo& launch) {
    constexpr std::uint64_t room = std::uint64_t{2} << 30;
    return std::clamp<std::uint64_t>(room / (launch.device_bytes + 1), 3, 64);
}

}  // namespace

const LaunchInfo* Timeline::launch(std::uint64_t number) const {
    const auto found = launches_.find(number);
    return found == launches_.end() ? nullptr : &found->second.info;
}

const LaunchInfo* Timeline::launch_before(std::uint64_t number) const {
    const auto next = launches_.lower_bound(number);
    return next == launches_.begin() ? nullptr : &std::prev(next)->second.info;
}

const LaunchInfo* Timeline::launch_after(std::uint64_t number) {
    while (launches_.upper_bound(number) == launches_.end()) {
        if (target_.ending()) return nullptr;
        advance_host();
    }
    return &launches_.upper_bound(number)->second.info;
}

void Timeline::complete(std::uint64_t number) {
    while (finished_ < number && !target_.ending()) advance_host();
}

std::optional<std::uint64_t> Timeline::running_launch() const {
    if (launches_.empty() || launches_.rbegin()->first == finished_) return std::nullopt;
    return launches_.rbegin()->first;
}

void Timeline::advance_host() {
    target_.resume_host();
    if (replicated_ == begun_ && std::exchange(is_host_waiting_, false)) target_.let_host_go();
    const Wakening wakening = target_.await(nullptr);
    if (wakening == Wakening::interrupt) {
        target_.suspend_host();
        throw Interrupted{};
    }
    if (wakening == Wakening::newcomer) return void(adopt());
    const std::optional<Event> event = target_.host_event();
    if (!event) return take_final_findings();
    if (event->findings) findings_ = *event->findings;
    if (event->has_finished) {
        finished_ = launches_.rbegin()->first;
    } else {
        ++begun_;
    }
    is_host_waiting_ = true;
}

void Timeline::take_final_findings() {
    const std::optional<Ending>& ending = target_.ending();
    if (!ending || !ending->reply) return;
    std::vector<Finding> all;
    for (const sim::Finding& finding : ending->reply->trace.findings) {
        all.push_back(summary_of(finding));
        const auto known = std::ranges::find(findings_, finding.id, &Finding::id);
        if (known != findings_.end()) all.back().launch = known->launch;
    }
    findings_ = std::move(all);
}

Connection Timeline::adopt(std::optional<Position> wanted) {
    Connection replica = target_.accept_replica();
    if (!replica.is_open()) return replica;
    const std::optional<Event> hello = replica.receive<Event>();
    if (!hello) throw UsageError(replica_lost);
    const std::uint64_t number = hello->launch.number;
    if (wanted && wanted->launch == number && wanted->time == hello->time) return replica;

    if (launches_.empty() || number > launches_.rbegin()->first) {
        launches_[number].info = hello->launch;
        ++replicated_;
        for (; launches_.size() > most_replicas(hello->launch); has_forgotten_ = true)
            launches_.erase(launches_.begin());
    }
    if (launches_.contains(number)) {
        launches_[number].checkpoints.try_emplace(hello->time, std::move(replica));
        thin_out({number, hello->time});
    }
    return Connection();
}

// Checkpoints stay dense around the latest, and grow sparse with the distance from it.
void Timeline::thin_out(Position near) {
    std::size_t count = 0;
    std::pair<double, Position> least_missed{HUGE_VAL, {}};
    for (const auto& [number, launch] : launches_) {
        const auto& all = launch.checkpoints;
        for (auto one = std::next(all.begin()); one != all.end(); ++one) {
            ++count;
            const auto time = static_cast<double>(one->first);
            const double gap = time - static_cast<double>(std::prev(one)->first);
            const double loss = gap / (std::abs(time - static_cast<double>(near.time)) +
                                       (number == near.launch ? 1 : 1e15));
            if (loss < least_missed.first) least_missed = {loss, {number, one->first}};
        }
    }
    const Position spare = least_missed.second;
    if (count > most_replicas(kept(near.launch).info))
        kept(spare.launch).checkpoints.erase(spare.time);
}

Timeline::Launch& Timeline::kept(std::uint64_t number) {
    const auto found = launches_.find(number);
    if (found != launches_.end()) return found->second;
    throw UsageError(
        fmt::format("Launch {} is too long ago to go back to. `run` starts again.", number));
}

Answer Timeline::exchange(const Question& question) {
    replica_.send(question);
    for (Wakening wakening{}; (wakening = target_.await(&replica_)) != Wakening::ready;) {
        if (wakening == Wakening::newcomer) adopt();
        if (wakening == Wakening::interrupt) replica_.send(Question{Question::Kind::interrupt});
    }
    std::optional<Answer> answer = replica_.receive<Answer>();
    if (!answer) {
        replica_ = Connection();
        throw UsageError(replica_lost);
    }
    if (!answer->problem.empty()) throw UsageError(problem_text(answer->problem, answer->names));
    if (question.kind != Question::Kind::search) return *answer;
    replica_at_.time = answer->time;
    has_replica_ended_ = answer->has_ended;
    if (answer->was_interrupted) throw Interrupted{replica_at_};
    return *answer;
}

void Timeline::seek(Position position) {
    const auto& [time, checkpoint] =
        *std::prev(kept(position.launch).checkpoints.upper_bound(position.time));
    if (!replica_.is_open() || replica_at_.launch != position.launch ||
        replica_at_.time > position.time || replica_at_.time < time) {
        replica_ = Connection();
        replica_at_ = {position.launch, time};
        has_replica_ended_ = false;
        checkpoint.send(Question{Question::Kind::copy});
        // A checkpoint says nothing, so it can be read only if it has died.
        const Connection watched(dup(checkpoint.socket()));
        while (!replica_.is_open()) {
            const Wakening wakening = target_.await(&watched);
            if (wakening == Wakening::ready) throw UsageError(replica_lost);
            if (wakening == Wakening::newcomer) replica_ = adopt(replica_at_);
        }
    }
    if (replica_at_.time < position.time && !has_replica_ended_)
        exchange({.kind = Question::Kind::search, .search = {.until = position.time}});
}

Answer Timeline::ask(Position position, const Question& question) {
    seek(position);
    return exchange(question);
}

Answer Timeline::search(Position from, Search search) {
    return ask(from, {.kind = Question::Kind::search, .search = std::move(search)});
}

std::vector<Hit> Timeline::search_back(Position before, Search search) {
    search.wants_last = true;
    for (search.until = before.time; search.until != 0; search.until = search.from) {
        search.from = search.nan_from =
            std::prev(kept(before.launch).checkpoints.lower_bound(search.until))->first;
        Answer answer = this->search({before.launch, search.from}, search);
        if (!answer.hits.empty()) return std::move(answer.hits);
    }
    return {};
}

}  // namespace cudalab::debugger
