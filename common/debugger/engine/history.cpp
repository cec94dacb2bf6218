#include "debugger/engine/history.hpp"

namespace cudalab::debugger {

using sim::has_lane;

bool ends_step(const LineStop& stop, unsigned lane, std::uint32_t level, Search::Stride stride) {
    if (!has_lane(stop.lanes, lane)) return false;
    if (stop.level < level) return true;
    if (stride == Search::Stride::out || has_lane(stop.returned, lane)) return false;
    return stride == Search::Stride::into || stop.level == level;
}

void History::add(ThreadId warp, const Entry& entry) {
    constexpr std::ptrdiff_t most_entries = 1 << 18;
    std::vector<Entry>& entries = warps_[warp];
    if (entries.size() == most_entries)
        entries.erase(entries.begin(), entries.begin() + most_entries / 2);
    entries.push_back(entry);
}

void History::forget(ThreadId first_thread, std::uint64_t threads) {
    warps_.erase(warps_.lower_bound(first_thread), warps_.lower_bound(first_thread + threads));
}

std::span<const History::Entry> History::entries_of(ThreadId warp) const {
    const auto found = warps_.find(warp);
    return found == warps_.end() ? std::span<const Entry>() : found->second;
}

const History::Entry* History::latest(ThreadId warp, unsigned lane) const {
    const std::span entries = entries_of(warp);
    const auto found = std::find_if(entries.rbegin(), entries.rend(), [&](const Entry& entry) {
        return has_lane(entry.stop.lanes, lane);
    });
    return found == entries.rend() ? nullptr : &*found;
}

const History::Entry* History::previous(ThreadId warp, unsigned lane, Time now,
                                        Search::Stride stride) const {
    const Entry* const current = latest(warp, lane);
    const std::span entries = entries_of(warp);
    const auto found = std::find_if(entries.rbegin(), entries.rend(), [&](const Entry& entry) {
        return current != nullptr && entry.time < now &&
               ends_step(entry.stop, lane, current->stop.level, stride);
    });
    return found == entries.rend() ? nullptr : &*found;
}

std::uint64_t History::count_arrivals(ThreadId warp, unsigned lane, sim::LineId line,
                                      Time before) const {
    return std::ranges::count_if(entries_of(warp), [&](const Entry& entry) {
        return entry.time < before && entry.stop.line == line &&
               has_lane(entry.stop.lanes & ~entry.stop.returned, lane);
    });
}

}  // namespace cudalab::debugger
