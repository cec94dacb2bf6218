#include "simulator/checkers/conflicts.hpp"

#include <fmt/format.h>

#include <cstring>

#include "simulator/checkers/naming.hpp"
#include "simulator/wording.hpp"

namespace cudalab::sim {
namespace {

using Current = ConflictJudge::Current;

Address address_in(const Access& access, unsigned lane) {
    return access.region->base + (*access.offsets)[lane];
}

bool has_read(std::uint32_t thread, const Current& current) {
    const Strip& reads = current.touches.around(current.cell).reads;
    const unsigned cell = current.cell % Strip::length;
    return std::ranges::any_of(std::array{reads.first(cell), reads.second(cell)},
                               [&](const Touch& read) { return read && read.thread == thread; });
}

/// Whether a store writes what is already there, or what an earlier lane of it is writing.
bool repeats_value(const Current& current) {
    const Access& access = current.access;
    const std::uint64_t offset = (*access.offsets)[current.lane];
    const std::uint8_t* before = access.region->bytes.get() + offset;
    for (const unsigned lane : LanesOf{access.actors.lanes & (lane_bit(current.lane) - 1)}) {
        if ((*access.offsets)[lane] == offset)
            before = access.new_bytes + std::size_t{lane} * access.size;
    }
    return std::memcmp(before, access.new_bytes + std::size_t{current.lane} * access.size,
                       access.size) == 0;
}

}  // namespace

void ConflictJudge::tried_swap(const Access& access, unsigned lane) {
    last_swaps_[access.actors.first_thread][lane] = address_in(access, lane);
}

void ConflictJudge::finish_block(std::uint64_t block) {
    const std::uint64_t size = log_.launch().shape.block.count();
    last_swaps_.erase(last_swaps_.lower_bound(block * size),
                      last_swaps_.lower_bound((block + 1) * size));
}

void ConflictJudge::finish_launch() {
    for (const auto& [lines, conflicts] : doubtful_) {
        if (seeding_lines_.contains(lines.first)) continue;
        for (const auto& [thread, description] : conflicts.by_thread) {
            log_.report(conflicts.key, thread, [&] { return *description; });
        }
    }
    doubtful_.clear();
    seeding_lines_.clear();
}

void ConflictJudge::check_pair(const Touch& earlier, const Current& current) {
    const Touch& later = current.touch;
    if (current.access.ordering.rechecks && !earlier.writes && !earlier.is_atomic &&
        order_.same_warp(earlier.thread, later.thread)) {
        seeding_lines_.insert(LineId{earlier.line});
    }
    if (!earlier.writes && !later.writes) return;
    if (earlier.is_atomic && later.is_atomic) {
        const bool narrow = earlier.block_scope || later.block_scope;
        if (!narrow || order_.same_block(earlier.thread, later.thread)) return;
    } else if (is_polling(earlier, current) || rereads_after_swap(earlier, current)) {
        return;
    }
    if (!order_.ordered(earlier.thread, earlier.time, later.thread)) report(earlier, current);
}

/// Whether one side watches a flag, by a volatile or atomic read, that the other sets.
bool ConflictJudge::is_polling(const Touch& earlier, const Current& current) const {
    const Touch& later = current.touch;
    const auto is_strong = [](const Touch& touch) { return touch.is_volatile || touch.is_atomic; };
    if (!is_strong(earlier) || !is_strong(later) || (earlier.writes && later.writes)) return false;
    const Touch& writer = earlier.writes ? earlier : later;
    if (writer.fills_tile) return false;
    if (writer.is_atomic || order_.has_fenced(writer.thread)) return true;
    // In shared memory, volatile without a fence is code that counts on lanes keeping in step.
    return current.access.region->space != ptx::Space::shared && !has_read(writer.thread, current);
}

/// Whether a thread reads a place back after its own compare-and-swap has seen the earlier one.
/// If any write follows, that still races with the read.
bool ConflictJudge::rereads_after_swap(const Touch& earlier, const Current& current) const {
    if (!earlier.swaps || current.touch.writes) return false;
    const auto last = last_swaps_.find(current.access.actors.first_thread);
    return last != last_swaps_.end() &&
           last->second[current.lane] == address_in(current.access, current.lane);
}

void ConflictJudge::report(const Touch& earlier, const Current& current) {
    const Touch& later = current.touch;
    const bool harmless = earlier.writes && !earlier.is_atomic &&
                          current.access.kind == AccessKind::write && repeats_value(current);
    const bool is_shared = current.access.region->space == ptx::Space::shared;
    const auto [low, high] = std::minmax({LineId{earlier.line}, LineId{later.line}});
    const FindingLog::Key key{is_shared ? Kind::shared_race : Kind::global_race, high, low,
                              harmless ? Severity::warning : Severity::error};

    const Touch& reader = earlier.writes ? later : earlier;
    const Touch& writer = earlier.writes ? earlier : later;
    if (reader.writes || reader.is_atomic || !writer.is_atomic) {
        return log_.report(key, later.thread, [&] { return describe(earlier, current, harmless); });
    }
    log_.reserve(key);
    Doubtful& doubtful = doubtful_.try_emplace({reader.line, writer.line}, key).first->second;
    auto& threads = doubtful.by_thread;
    threads.try_emplace(later.thread, threads.empty() || later.thread < threads.begin()->first
                                          ? std::make_shared<FindingLog::Description>(
                                                describe(earlier, current, false))
                                          : threads.begin()->second);
}

FindingLog::Description ConflictJudge::describe(const Touch& earlier, const Current& current,
                                                bool harmless) const {
    const Touch& later = current.touch;
    const Access& access = current.access;
    const std::string element =
        element_name(*access.region, static_cast<std::int64_t>((*access.offsets)[current.lane]),
                     access.size, log_.lines());
    const FindingLog::ThreadClash clash{
        {{{earlier.thread, earlier.line, earlier.writes},
          {later.thread, later.line, later.writes}}},
        access.region->base,
        std::max((*access.offsets)[current.lane], current.cell << current.touches.cell_shift)};
    if (harmless) {
        return {.message = fmt::format("{} and {} both stored the same value in {}.",
                                       capitalised(log_.thread_name(earlier.thread)),
                                       log_.thread_name(later.thread), element),
                .lines = {earlier.line},
                .advice = "That is safe only while every thread stores exactly the same value.",
                .thread_clash = clash};
    }
    const auto action = [&](const Touch& touch, const std::string& object) {
        const AccessKind kind = !touch.writes     ? AccessKind::read
                                : touch.is_atomic ? AccessKind::atomic
                                                  : AccessKind::write;
        return fmt::format("{} {} {}{}", log_.thread_name(touch.thread), verb_for(kind), object,
                           earlier.line == later.line ? "" : on_line(touch.line, log_.lines()));
    };
    return {
        fmt::format("{}, and {}.", capitalised(action(earlier, element)),
                    action(later, earlier.writes && later.writes ? "it too" : "it")),
        {earlier.line, later.line},
        fmt::format("This is a race: {}, so the result depends on which comes first.{}",
                    order_.same_block(earlier.thread, later.thread)
                        ? "nothing makes either thread wait for the other"
                        : "blocks run in no particular order",
                    access.region->extern_names.size() > 1
                        ? "\nAll of a kernel's extern __shared__ arrays start at the same address."
                        : ""),
        "clashed here too",
        clash};
}

}  // namespace cudalab::sim
