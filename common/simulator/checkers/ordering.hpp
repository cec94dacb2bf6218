/// @file
/// Decides whether one thread's earlier access is certain to come before another's.
///
/// Time is one counter for the launch, which ticks at every synchronisation. Barriers and
/// `__syncwarp` order all that came before them. A fence followed by an atomic write publishes
/// what the thread did and knew on a channel, and whoever reads that address later learns it.
#pragma once

#include <unordered_map>

#include "simulator/machine/events.hpp"

namespace cudalab::sim {

using Time = std::uint32_t;

class HappensBefore {
public:
    /// For each lane, when it last synchronised with each other lane.
    using WarpTimes = std::array<std::array<Time, warp_size>, warp_size>;

    /// What barriers and `__syncwarp` put before a warp's next access, looked up once for all
    /// lanes.
    struct WarpView {
        ThreadId first_thread = 0;
        ThreadId block_start = 0;
        std::uint64_t block_size = 0;
        Time barrier_time = 0;
        const WarpTimes* warp_times = nullptr;

        bool in_block(ThreadId thread) const { return thread - block_start < block_size; }
        bool ordered(ThreadId earlier, Time time, unsigned lane) const {
            if (!in_block(earlier)) return false;
            const std::uint64_t earlier_lane = earlier - first_thread;
            return time < barrier_time || earlier_lane == lane ||
                   (warp_times != nullptr && earlier_lane < warp_size &&
                    time < (*warp_times)[lane][earlier_lane]);
        }
    };

    explicit HappensBefore(const Shape& shape) : block_size_(shape.block.count()) {}

    Time now() const { return now_; }
    bool same_block(ThreadId a, ThreadId b) const { return a / block_size_ == b / block_size_; }
    bool same_warp(ThreadId a, ThreadId b) const { return warp_of(a) == warp_of(b); }

    /// Whether what `earlier` did at `time` comes before what `later` does now.
    bool ordered(ThreadId earlier, Time time, ThreadId later) const;
    /// The part of ordered() that rests on barriers and `__syncwarp`.
    WarpView view_from(const Actors& warp) const;
    /// The part that rests on fences.
    bool handed_over(ThreadId earlier, Time time, ThreadId later) const {
        return !channels_.empty() && learnt(earlier, time, later);
    }
    /// Until this is true, publish() and acquire() do nothing.
    bool has_seen_fence() const { return has_seen_fence_; }
    bool has_fenced(ThreadId thread) const;
    /// Whether a thread's block has passed a barrier since `time`.
    bool barrier_since(ThreadId thread, Time time) const;

    void barrier(std::uint64_t block);
    void sync_warp(const Actors& actors);
    void fence(ThreadId thread, bool block_scope);
    /// An atomic or volatile write.
    void publish(ThreadId thread, Address address);
    /// An atomic or volatile read.
    void acquire(ThreadId thread, Address address);
    void finish_block(std::uint64_t block) { blocks_.erase(block); }

private:
    /// For each channel, the time up to which its publications are known.
    using Knowledge = std::map<Address, Time>;

    /// At time `published`, everything before `covers` became knowable.
    struct Publication {
        Time published;
        Time covers;
        bool block_scope;
    };
    using History = std::vector<Publication>;

    struct Channel {
        std::unordered_map<ThreadId, History> threads;
        std::unordered_map<std::uint64_t, History> blocks;
        std::map<Address, History> other_channels;
    };

    /// What a thread's latest fence lets it publish.
    struct Fence {
        Time time = 0;
        Time barrier_time = 0;
        bool block_scope = false;
        std::array<Time, warp_size> warp_times{};
        Knowledge knowledge;
    };

    struct BlockState {
        Time barrier_time = 0;
        Knowledge knowledge;
        std::unordered_map<ThreadId, Knowledge> thread_knowledge;
        std::unordered_map<ThreadId, Fence> fences;
        std::unordered_map<ThreadId, WarpTimes> warps;
    };

    unsigned lane_of(ThreadId thread) const { return thread % block_size_ % warp_size; }
    ThreadId warp_of(ThreadId thread) const { return thread - lane_of(thread); }
    static Knowledge knowledge_of(const BlockState& block, ThreadId thread);
    bool learnt(ThreadId earlier, Time time, ThreadId later) const;

    std::uint64_t block_size_;
    Time now_ = 1;
    bool has_seen_fence_ = false;
    std::unordered_map<std::uint64_t, BlockState> blocks_;
    std::unordered_map<Address, Channel> channels_;
};

}  // namespace cudalab::sim
