#include "simulator/checkers/ordering.hpp"

namespace cudalab::sim {
namespace {

/// Returns whether `to` learnt anything.
bool learn(std::map<Address, Time>& to, Address channel, Time time) {
    Time& known = to[channel];
    return std::exchange(known, std::max(known, time)) < time;
}

void merge(std::map<Address, Time>& to, const std::map<Address, Time>& from) {
    for (const auto& [channel, time] : from) learn(to, channel, time);
}

template <typename Map, typename Key>
const typename Map::mapped_type* find_in(const Map& map, const Key& key) {
    const auto found = map.find(key);
    return found == map.end() ? nullptr : &found->second;
}

}  // namespace

HappensBefore::Knowledge HappensBefore::knowledge_of(const BlockState& block, ThreadId thread) {
    Knowledge knowledge = block.knowledge;
    if (const Knowledge* own = find_in(block.thread_knowledge, thread)) merge(knowledge, *own);
    return knowledge;
}

bool HappensBefore::ordered(ThreadId earlier, Time time, ThreadId later) const {
    return view_from({warp_of(later), later / block_size_})
               .ordered(earlier, time, lane_of(later)) ||
           handed_over(earlier, time, later);
}

HappensBefore::WarpView HappensBefore::view_from(const Actors& warp) const {
    WarpView view{warp.first_thread, warp.block * block_size_, block_size_};
    if (const BlockState* block = find_in(blocks_, warp.block)) {
        view.barrier_time = block->barrier_time;
        view.warp_times = find_in(block->warps, warp.first_thread);
    }
    return view;
}

bool HappensBefore::learnt(ThreadId earlier, Time time, ThreadId later) const {
    const BlockState* block = find_in(blocks_, later / block_size_);
    if (block == nullptr) return false;
    Knowledge knowledge = knowledge_of(*block, later);
    const auto covers = [&](const History* history, Time known) {
        if (history == nullptr) return false;
        auto entry = std::ranges::upper_bound(*history, time, {}, &Publication::covers);
        for (; entry != history->end() && entry->published <= known; ++entry) {
            if (!entry->block_scope || same_block(earlier, later)) return true;
        }
        return false;
    };

    std::vector<Address> to_visit;
    for (const auto& [address, known] : knowledge) to_visit.push_back(address);
    while (!to_visit.empty()) {
        const Channel& channel = channels_.at(to_visit.back());
        const Time known = knowledge[to_visit.back()];
        to_visit.pop_back();
        if (covers(find_in(channel.threads, earlier), known) ||
            covers(find_in(channel.blocks, earlier / block_size_), known)) {
            return true;
        }
        for (const auto& [address, history] : channel.other_channels) {
            const auto after =
                std::ranges::upper_bound(history, known, {}, &Publication::published);
            // A channel that stops before the access cannot vouch for it.
            if (after == history.begin() || std::prev(after)->covers <= time) continue;
            if (learn(knowledge, address, std::prev(after)->covers)) to_visit.push_back(address);
        }
    }
    return false;
}

bool HappensBefore::has_fenced(ThreadId thread) const {
    const BlockState* block = find_in(blocks_, thread / block_size_);
    return block != nullptr && block->fences.contains(thread);
}

bool HappensBefore::barrier_since(ThreadId thread, Time time) const {
    const BlockState* block = find_in(blocks_, thread / block_size_);
    return block != nullptr && time < block->barrier_time;
}

void HappensBefore::barrier(std::uint64_t block) {
    BlockState& state = blocks_[block];
    state.barrier_time = ++now_;
    for (const auto& [thread, knowledge] : state.thread_knowledge)
        merge(state.knowledge, knowledge);
    state.thread_knowledge.clear();
}

void HappensBefore::sync_warp(const Actors& actors) {
    BlockState& block = blocks_[actors.block];
    WarpTimes& times = block.warps[actors.first_thread];
    std::array<Time, warp_size> shared{};
    Knowledge knowledge;
    ++now_;
    for (const unsigned lane : LanesOf{actors.lanes}) {
        times[lane][lane] = now_;
        for (unsigned other = 0; other < warp_size; ++other) {
            shared[other] = std::max(shared[other], times[lane][other]);
        }
        if (const Knowledge* own = find_in(block.thread_knowledge, actors.thread(lane)))
            merge(knowledge, *own);
    }
    for (const unsigned lane : LanesOf{actors.lanes}) {
        times[lane] = shared;
        if (!knowledge.empty()) block.thread_knowledge[actors.thread(lane)] = knowledge;
    }
}

void HappensBefore::fence(ThreadId thread, bool block_scope) {
    BlockState& block = blocks_[thread / block_size_];
    has_seen_fence_ = true;
    Fence& fence = block.fences[thread];
    fence = {++now_, block.barrier_time, block_scope, {}, knowledge_of(block, thread)};
    if (const WarpTimes* warp = find_in(block.warps, warp_of(thread)))
        fence.warp_times = (*warp)[lane_of(thread)];
}

void HappensBefore::publish(ThreadId thread, Address address) {
    const BlockState* block = blocks_.empty() ? nullptr : find_in(blocks_, thread / block_size_);
    if (block == nullptr || block->fences.empty()) return;

    Channel& channel = channels_[address];
    ++now_;
    const auto add = [&](History& history, Time covers, bool block_scope) {
        const bool widens = !history.empty() && history.back().block_scope && !block_scope;
        const Time covered = history.empty() ? 0 : history.back().covers;
        if (covers > covered || (covers == covered && widens))
            history.push_back({now_, covers, block_scope});
    };
    const auto add_fence = [&](ThreadId fencer, const Fence& fence) {
        add(channel.threads[fencer], fence.time, fence.block_scope);
        add(channel.blocks[fencer / block_size_], fence.barrier_time, fence.block_scope);
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            if (fence.warp_times[lane] == 0) continue;
            add(channel.threads[warp_of(fencer) + lane], fence.warp_times[lane], fence.block_scope);
        }
        for (const auto& [other, known] : fence.knowledge) {
            if (other != address) add(channel.other_channels[other], known, false);
        }
    };
    if (const Fence* own = find_in(block->fences, thread)) add_fence(thread, *own);
    // The common pattern: every thread fences, the block meets at a barrier, and one signals.
    if (block->barrier_time == 0) return;
    for (const auto& [other, fence] : block->fences) {
        if (fence.time < block->barrier_time) add_fence(other, fence);
    }
}

void HappensBefore::acquire(ThreadId thread, Address address) {
    if (channels_.empty() || !channels_.contains(address)) return;
    blocks_[thread / block_size_].thread_knowledge[thread][address] = now_;
}

}  // namespace cudalab::sim
