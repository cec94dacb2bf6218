// A seeded property test. Small random kernels run under the real race detector, the reference one
// that keeps every access, and a textbook one with a whole vector clock for each thread.
#include <catch2/catch_test_macros.hpp>

#include "simulator/checkers/races/detector.hpp"
#include "unit/loaded_kernel.hpp"
#include "unit/random_kernels.hpp"

using namespace cudalab::sim;
using cudalab::testing::LoadedKernel;
using cudalab::testing::RandomKernel;

namespace {

/// The later side of each race: its line, its thread, and the word.
using RacingAccesses = std::set<std::tuple<LineId, ThreadId, std::uint64_t>>;

struct Collector : RaceListener {
    explicit Collector(RacingAccesses& found) : found(found) {}
    void raced(const Race& race) override {
        found.emplace(race.later.site.line, race.later.thread(), race.offset / 4);
    }

    RacingAccesses& found;
};

/// It shares only the idioms with the others, and works out the order in its own way.
class TextbookDetector : public Observer {
public:
    RacingAccesses found;
    /// Conflicting pairs that only a fence and a flag put in order.
    std::uint64_t handed_over = 0;

    explicit TextbookDetector(const Launch& launch)
        : block_size_(launch.shape.block.count()),
          sites_(*launch.program, *launch.function),
          threads_(launch.shape.threads()) {}

    void passed_barrier(std::span<const Actors> groups, bool for_whole_block) override {
        std::vector<ThreadId> members;
        for (ThreadId own = 0; for_whole_block && own < block_size_; ++own)
            members.push_back(groups.front().block * block_size_ + own);
        for (const Actors& group : groups) {
            for (const unsigned lane : LanesOf{group.lanes}) members.push_back(group.thread(lane));
        }
        Thread pooled;
        for (const ThreadId member : members) {
            threads_[member].clocks[known].threads[member] = ++now_;
            for (std::size_t which = 0; which < pooled.clocks.size(); ++which)
                pooled.clocks[which].join(threads_[member].clocks[which]);
        }
        for (const ThreadId member : members) threads_[member] = pooled;
    }

    void synced_warp(const Actors& actors) override { passed_barrier({&actors, 1}, false); }

    void fenced(const Actors& actors, bool block_scope) override {
        for (const unsigned lane : LanesOf{actors.lanes}) {
            auto& clocks = threads_[actors.thread(lane)].clocks;
            clocks[known].join(clocks[pending_in_block]);
            if (!block_scope) clocks[known].join(clocks[pending]);
            clocks[known].threads[actors.thread(lane)] = ++now_;
            clocks[fenced_in_block] = clocks[known];
            if (!block_scope) clocks[fenced_clock] = clocks[known];
        }
    }

    void accessed(const Access& access) override {
        for (const unsigned lane : LanesOf{access.actors.lanes}) {
            const Site& site = sites_.site_of(
                access, access.kind != AccessKind::read && !has_lane(access.only_read, lane));
            const std::uint64_t offset = (*access.offsets)[lane];
            const bool is_shared = access.region->space == ptx::Space::shared;
            const Place place{is_shared ? access.actors.block + 1 : 0, offset};
            const Event event{access.actors.thread(lane), ++now_, &site, place};
            for (std::uint64_t byte = offset; byte < offset + access.size; ++byte) {
                std::vector<Event>& history = bytes_[{place.first, byte}];
                for (const Event& earlier : history) compare(earlier, event, *access.region, byte);
                history.push_back(event);
            }
            if (site.observes()) observe(event);
            if (site.is_strong() && site.writes) publish(event);
        }
    }

private:
    /// 0 for global memory, or one more than the block; and the offset.
    using Place = std::pair<std::uint64_t, std::uint64_t>;
    enum { known, fenced_clock, fenced_in_block, pending, pending_in_block, clock_count };

    struct Clock {
        std::array<std::uint32_t, 288> threads{};
        std::map<Place, std::uint32_t> flags;

        void join(const Clock& other) {
            for (std::size_t at = 0; at < threads.size(); ++at)
                threads[at] = std::max(threads[at], other.threads[at]);
            for (const auto& [flag, time] : other.flags) flags[flag] = std::max(flags[flag], time);
        }
    };
    struct Thread {
        std::array<Clock, clock_count> clocks;
    };
    struct Flag {
        Clock device;
        std::map<std::uint64_t, Clock> blocks;
    };
    struct Event {
        ThreadId thread;
        std::uint32_t time;
        const Site* site;
        Place place;
    };

    void compare(const Event& earlier, const Event& later, const Region& region,
                 std::uint64_t byte) {
        const bool in_same_block = earlier.thread / block_size_ == later.thread / block_size_;
        if (earlier.thread == later.thread ||
            conflict_between(*earlier.site, *later.site, region.space, in_same_block) ==
                Conflict::none)
            return;
        Clock& clock = threads_[later.thread].clocks[known];
        if (clock.threads[earlier.thread] > earlier.time) {
            handed_over += in_same_block ? 0 : 1;
        } else if (!earlier.site->is_observable() || clock.flags[earlier.place] < earlier.time) {
            found.emplace(later.site->line, later.thread, byte / 4);
        }
    }

    void observe(const Event& read) {
        auto& clocks = threads_[read.thread].clocks;
        const Ordering& ordering = read.site->ordering;
        clocks[known].flags[read.place] = read.time - 1;
        Flag& flag = flags_[read.place];
        if (!ordering.block_scope) clocks[ordering.is_relaxed ? pending : known].join(flag.device);
        clocks[ordering.is_relaxed ? pending_in_block : known].join(
            flag.blocks[read.thread / block_size_]);
    }

    void publish(const Event& write) {
        auto& clocks = threads_[write.thread].clocks;
        const Ordering& ordering = write.site->ordering;
        Flag& flag = flags_[write.place];
        if (!write.site->is_update) flag = {};
        Clock released;
        if (ordering.releases) {
            released = clocks[known];
            released.threads[write.thread] = ++now_;
        }
        Clock& in_block = flag.blocks[write.thread / block_size_];
        in_block.join(released);
        in_block.join(clocks[fenced_in_block]);
        if (ordering.block_scope || write.place.first != 0) return;
        flag.device.join(released);
        flag.device.join(clocks[fenced_clock]);
    }

    std::uint64_t block_size_;
    std::uint32_t now_ = 1;
    Sites sites_;
    std::vector<Thread> threads_;
    std::map<Place, Flag> flags_;
    std::map<Place, std::vector<Event>> bytes_;
};

/// The first access that only one of them holds, or nothing.
std::string first_difference(const RacingAccesses& one, const RacingAccesses& other) {
    std::vector<RacingAccesses::value_type> differing;
    std::ranges::set_symmetric_difference(one, other, std::back_inserter(differing));
    if (differing.empty()) return "";
    const auto& [line, thread, word] = differing.front();
    return "line " + std::to_string(line) + ", thread " + std::to_string(thread) + ", word " +
           std::to_string(word) + (one.contains(differing.front()) ? " is extra" : " is missed");
}

void compare_detectors(std::uint32_t kernels) {
    std::uint32_t racy = 0;
    std::uint32_t with_hand_over = 0;
    for (std::uint32_t seed = 0; seed < kernels; ++seed) {
        const RandomKernel kernel = cudalab::testing::random_kernel(seed);
        INFO("seed " << seed << ", " << kernel.shape.text() << "\n" << kernel.ptx);
        RacingAccesses real;
        RacingAccesses reference;
        LoadedKernel loaded(kernel.ptx, kernel.shape, RandomKernel::bytes,
                            {.seed = seed, .stall_after = kernel.stall_after});
        Grid& grid = loaded.grid;
        Sites sites(loaded.program, *grid.launch().function);
        TextbookDetector textbook(grid.launch());
        grid.add(make_race_detector(kernel.shape, sites, std::make_unique<Collector>(real)));
        grid.add(make_reference_race_detector(kernel.shape, sites,
                                              std::make_unique<Collector>(reference)));
        grid.add(textbook);
        REQUIRE(grid.finish() == Outcome::finished);
        for (const std::string& difference :
             {first_difference(reference, textbook.found), first_difference(real, reference)}) {
            INFO("reference: " << reference.size() << ", real: " << real.size() << "; "
                               << difference);
            REQUIRE(difference.empty());
        }
        racy += real.empty() ? 0 : 1;
        with_hand_over += textbook.handed_over == 0 ? 0 : 1;
    }
    // Agreement means little unless the kernels are of every sort.
    CHECK(racy > kernels / 4);
    CHECK(racy < kernels - kernels / 10);
    CHECK(with_hand_over > kernels / 100);
}

}  // namespace

TEST_CASE("the race detectors agree on which accesses of a random kernel race") {
    compare_detectors(1500);
}

TEST_CASE("the race detectors agree on many more kernels", "[.many-kernels]") {
    compare_detectors(40'000);
}
