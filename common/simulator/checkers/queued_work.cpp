#include "simulator/checkers/queued_work.hpp"

#include <fmt/format.h>

#include "simulator/checkers/naming.hpp"
#include "simulator/wording.hpp"

namespace cudalab::sim {
namespace {

/// A program that never waits would otherwise fill the machine. The oldest work is forgotten.
constexpr std::size_t most_pending = 256;

/// Why two pieces of work race, with the slip behind it where one shows.
std::string race_advice(const Work& earlier, const Work& later, const SourceLines& lines) {
    const char* advice =
        "This is a race: no event or synchronise makes either stream wait for the other.";
    const std::optional<EventWait>& wait = later.last_wait;
    if (wait && (!wait->is_recorded || earlier.is_covered_by(wait->latest))) {
        return fmt::format(
            "{}\nThe cudaStreamWaitEvent{} came before its event was recorded, and a wait does not "
            "see later recordings.",
            advice, on_line(wait->line, lines));
    }
    if (earlier.stream != 0 && later.stream != 0) return advice;
    return fmt::format("{}\n{} is in the default stream, and the other stream is non-blocking.",
                       advice, capitalised((later.stream == 0 ? later : earlier).name));
}

}  // namespace

void ByteSet::add(std::uint64_t offset, std::uint64_t size) {
    for (const std::uint64_t end = offset + size; offset < end;) {
        const std::uint64_t first = offset % bytes_per_word;
        const std::uint64_t count = std::min(end - offset, bytes_per_word - first);
        words_[offset / bytes_per_word] |= UINT64_MAX >> (bytes_per_word - count) << first;
        offset += count;
    }
}

std::optional<std::uint64_t> ByteSet::first_shared_with(const ByteSet& other) const {
    std::optional<std::uint64_t> first;
    words_.for_each([&](std::uint64_t index, std::uint64_t word) {
        const std::uint64_t both = first || word == 0 ? 0 : word & other.words_.get(index);
        if (both != 0) first = index * bytes_per_word + std::countr_zero(both);
    });
    return first;
}

Footprint* QueuedWork::footprint_in(const Region& region) {
    if (region.space == ptx::Space::shared || !(streams_exist_ || region.host_can_reach()))
        return nullptr;
    auto& [its_region, footprint] = current_.footprints[region.base];
    its_region = &region;
    return &footprint;
}

void QueuedWork::touch(const Region& region, std::uint64_t offset, std::uint64_t size,
                       AccessKind kind) {
    if (Footprint* footprint = footprint_in(region))
        footprint->by_kind[static_cast<std::size_t>(kind)].add(offset, size);
}

void QueuedWork::accessed(const Access& access) {
    Footprint* footprint = footprint_in(*access.region);
    if (footprint == nullptr) return;
    if (footprint->line == 0 || access.kind != AccessKind::read)
        footprint->line = access.actors.line;
    footprint->access_size = access.size;
    const AccessKind kind = access.ordering.is_atomic ? AccessKind::atomic : access.kind;
    for (const unsigned lane : LanesOf{access.actors.lanes}) {
        footprint->by_kind[static_cast<std::size_t>(kind)].add((*access.offsets)[lane],
                                                               access.size);
    }
}

void QueuedWork::report_race(const Work& earlier, const Region& region, const Footprint& before,
                             const Footprint& now) {
    using enum AccessKind;
    const SourceLines& lines = log_.lines();
    for (const auto& [first, second] : {std::pair(write, read),
                                        {write, write},
                                        {read, write},
                                        {write, atomic},
                                        {atomic, write},
                                        {atomic, read},
                                        {read, atomic}}) {
        const std::optional<std::uint64_t> offset = now[second].first_shared_with(before[first]);
        if (!offset) continue;
        const std::uint32_t size = std::max(before.access_size, now.access_size);
        const std::string place =
            size == 1 && region.element_size == 0
                ? fmt::format("byte {} of {}", *offset, buffer_name(region, lines))
                : element_name(region, static_cast<std::int64_t>(*offset), size, lines);
        return log_.report(
            {Kind::stream_race, current_.line, earlier.line},
            {.message = fmt::format("{}{} {} {}, and {}{} {} it, in another stream.",
                                    capitalised(earlier.name), on_line(earlier.line, lines),
                                    verb_for(first), place, current_.name,
                                    on_line(current_.line, lines), verb_for(second)),
             .lines = {earlier.line, now.line, before.line},
             .advice = race_advice(earlier, current_, lines),
             .work = {earlier.id(), current_.id()}});
    }
}

bool QueuedWork::finish() {
    if (current_.footprints.empty()) return false;
    for (const Work& earlier : pending_) {
        if (earlier.is_covered_by(current_.clock)) continue;
        for (const auto& [base, touched] : current_.footprints) {
            const auto before = earlier.footprints.find(base);
            if (before != earlier.footprints.end())
                report_race(earlier, *touched.first, before->second.second, touched.second);
        }
    }
    if (pending_.size() == most_pending) pending_.pop_front();
    const Work& queued = pending_.emplace_back(std::exchange(current_, {}));
    return std::ranges::any_of(
        queued.footprints, [](const auto& entry) { return entry.second.first->host_can_reach(); });
}

std::vector<Work> QueuedWork::retire(const StreamClock& known) {
    std::vector<Work> finished;
    for (Work& work : std::exchange(pending_, {})) {
        if (work.is_covered_by(known)) {
            finished.push_back(std::move(work));
        } else {
            pending_.push_back(std::move(work));
        }
    }
    return finished;
}

}  // namespace cudalab::sim
